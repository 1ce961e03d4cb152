"""The researcher's figures, tables and report."""

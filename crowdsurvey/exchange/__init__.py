"""Reading files into a season."""

"""The hash chain that shows what was known when."""

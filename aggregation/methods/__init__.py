"""The forecasting methods, one to a file."""

"""The forecasting methods that draw on posts."""

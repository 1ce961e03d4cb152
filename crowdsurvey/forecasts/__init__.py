"""Forecasts from every source in one shape, and their scores."""

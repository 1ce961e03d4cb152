"""Crowd forecasts of games."""

"""Predictions of games, read from social posts."""

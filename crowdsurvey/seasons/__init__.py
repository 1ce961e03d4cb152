"""Seasons with their teams, weeks, fixtures and results."""

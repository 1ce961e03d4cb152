"""Fixture files on the web, which the worker reads again and again."""

"""Exports, and reading a whole season back from one."""

"""Figures, drawn by Matplotlib. Import these modules where they are used: it is slow to load."""

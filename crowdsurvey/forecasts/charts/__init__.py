"""Charts, drawn by Matplotlib. It is slow to load, so only `canvas.to_file` imports it."""

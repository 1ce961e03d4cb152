"""Running an installation: the server, the sweep and the demo."""

"""What participants get back from a season, and how staff look after them."""

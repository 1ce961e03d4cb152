"""The outbox. Pages only queue mail; a worker sends it."""

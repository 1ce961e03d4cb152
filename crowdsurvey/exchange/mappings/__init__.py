"""Other tools' files of answers. A mapping turns one into our long layout, and does no more."""

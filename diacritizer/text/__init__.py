"""Letters, labels, and the one way in which every model reads a text."""

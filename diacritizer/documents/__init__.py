"""Where the prose of a document is, and how diacritics are put back into it. Nothing here knows a model."""

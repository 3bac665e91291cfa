"""The one exception that stands for a user's mistake, and not for a fault of ours."""


class DiacritizerError(ValueError):
    """Its message is one line that names the cause and, where there is one, the remedy."""

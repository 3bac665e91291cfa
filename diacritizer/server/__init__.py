"""The HTTP API and the proofreading page. The server keeps nothing between requests."""

"""`/_control`, by which a test steers the server. It exists only if the server was given a key."""

PREFIX = "/_control"  # No login starts with an underscore.

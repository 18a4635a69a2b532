"""Use cases. Each owns its transaction and reaches a repository through `authorize`."""

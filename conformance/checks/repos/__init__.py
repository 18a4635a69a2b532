"""The life of a repository, and sharing one with collaborators."""

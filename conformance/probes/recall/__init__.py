"""A labelled set of memories, and trials of a backend's ranking on it."""

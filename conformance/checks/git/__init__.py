"""Git over HTTP, REST over Git, and the history of memories as a repository."""

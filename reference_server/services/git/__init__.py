"""A repository's code and its memory history, over REST and over Git."""

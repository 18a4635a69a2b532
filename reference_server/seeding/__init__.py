"""Starting with data: the seed file, and loading it through the same services as any request."""

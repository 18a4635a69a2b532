"""What holds on every route: paging, caching, headers, shapes and bad input."""

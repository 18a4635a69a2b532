"""REST, GraphQL, Git and web pages: they parse, call a service and render."""

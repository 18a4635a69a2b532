"""Loading things in batches by id, as GraphQL asks for them."""

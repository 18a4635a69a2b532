"""GraphQL through gql, and the commands of the real gh."""

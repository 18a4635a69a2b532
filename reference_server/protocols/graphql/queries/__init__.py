"""The resolvers of `sdl/queries.graphql`. Importing a module registers its own."""

from reference_server.protocols.graphql.queries import accounts, git, issues, pulls, repos, root

__all__ = ["accounts", "git", "issues", "pulls", "repos", "root"]

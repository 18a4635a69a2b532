"""The resolvers of `sdl/mutations.graphql`. Each finds its node, then calls REST's service."""

from reference_server.protocols.graphql.mutations import issues, pulls, repos

__all__ = ["issues", "pulls", "repos"]

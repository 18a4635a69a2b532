"""The reference server: protocols -> services -> storage -> domain."""

"""Law 3, for callers: each can do what its level allows, and no more.

`trials` plays the turns of `conformance.model.access`, `staging` furnishes a scene and changes its
grants, and `reads` and `writes` judge what one caller can do there.
"""

"""What a backend should do, as pure values and functions.

`state` is all that a client can see of a scene, `commands` are the writes and `queries` the reads.
`sweep` says which of them every run tries. `conformance.laws` holds a backend to them.
"""

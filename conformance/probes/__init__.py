"""One module per optional capability, each with `present(world) -> bool`.

A capability that is taken for absent has its leaks unjudged. So a probe first makes something to
find, asks every route and asks as an outsider too. Only clean refusals, all round, mean absent.
"""

"""Who may do what: the model's commands and queries, crossed with every standing.

`families` groups the operations by the requirements that guard them, `subjects` is what they act
on, and `trials` says who tries them. `conformance.laws.access` plays a trial.
"""

"""Holds a backend to the model, by four laws.

1. An accepted write has exactly its effect (`writes`).
2. A refused write changes nothing (`writes`).
3. A read is a function of the state, and changes nothing (`reads`).
4. Every door agrees (`reads`), at the end of the run too (`keepsakes`).

Each step is judged against what the backend showed just before it. After a deviation the state is
taken as it is seen, so one deviation fails one requirement.
"""

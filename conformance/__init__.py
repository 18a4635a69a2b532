"""The black-box suite. It knows a backend only through HTTP and Git."""

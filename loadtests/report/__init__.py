"""The report of a load test: its data, and its forms for the terminal and the browser."""

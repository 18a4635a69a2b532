"""The checks, one package per area. Every `test_` function in it is collected."""

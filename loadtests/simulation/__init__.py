"""What runs inside locust. Nothing else may import this package: locust patches its process."""

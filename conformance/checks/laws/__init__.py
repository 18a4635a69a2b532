"""The checks that the model drives. They belong to every area."""

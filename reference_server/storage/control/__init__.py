"""What seeding, faults and resets need."""

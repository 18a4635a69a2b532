"""Domain objects in GitHub's JSON shapes. Each function takes the `Site` that its URLs are on."""

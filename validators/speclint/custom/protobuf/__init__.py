"""A user's `.proto`."""

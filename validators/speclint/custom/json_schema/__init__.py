"""A user's JSON Schema."""

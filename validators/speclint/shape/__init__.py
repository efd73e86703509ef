"""Data against a schema, and data to typed models and back."""

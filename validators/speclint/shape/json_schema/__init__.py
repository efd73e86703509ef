"""Data against a JSON Schema: the fast check, the reference validator and the wording of its errors."""

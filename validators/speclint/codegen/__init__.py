"""Schemas to Python. Serves both `scripts/generate` and `speclint generate`."""

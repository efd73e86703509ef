"""Bytes to data, and paths back to positions."""

"""What `scripts/generate` writes. Each module is named after a format and has `files() -> dict[str, str]`."""

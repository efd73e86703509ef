"""One package per format. Each exports `load`, `dump` and its models."""

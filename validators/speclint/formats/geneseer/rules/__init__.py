"""The rules for geneseer's streams."""

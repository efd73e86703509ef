"""A user's XSD."""

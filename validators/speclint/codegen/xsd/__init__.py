"""From an XSD: models and packages."""

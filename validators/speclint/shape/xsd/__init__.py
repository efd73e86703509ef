"""XML against an XSD, and XML to models and back."""

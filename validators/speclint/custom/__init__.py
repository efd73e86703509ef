"""Users' own schemas: one module per kind. They lie below `runtime`, since generated packages check with them too."""

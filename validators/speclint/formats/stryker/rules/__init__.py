"""An example that is not a whole report shows only what matters: the rest is taken to be sound."""

"""YAML through libyaml's events, typed by YAML 1.2 or by a schema."""

"""From a JSON Schema: fast checks, strictyaml validators and packages."""

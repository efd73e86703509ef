"""JSON: splitting, positions, repeated keys and the wording of faults."""

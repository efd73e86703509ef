"""Java serialization, as plain values. Nothing that a stream names is built."""

"""XML through expat, with the position of every element."""

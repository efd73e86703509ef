"""From a `.proto`: wire tables, messages and packages."""

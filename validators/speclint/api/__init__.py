"""What the library and the command line share: the formats, configuration, baselines and fixes."""

"""An example shows only what matters: the rest of its file, and the files that it names, are taken to be sound.

A line such as `# unit.xml` begins another file.
"""

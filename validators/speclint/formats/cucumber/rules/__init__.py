"""The rules. Those on a single envelope see all of them; the others are called when a run takes an unusual turn.

Examples show only the messages and fields that matter. `...` stands for the usual messages in between, and an example
that ends in `<EOF>` is a whole stream.
"""

"""The benchmark. Each module but `harness` is a group, and has `rows(workspace)`, which yields `Row`s."""

"""One module a workload. Its `measure(rig)` runs the rounds, and reports a table and its targets."""

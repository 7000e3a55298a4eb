"""What runs: the writer that decides and stores inputs, the replica of the store, and the watchdog."""

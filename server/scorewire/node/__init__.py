"""What runs: the writer that decides and stores inputs, and the watchdog."""

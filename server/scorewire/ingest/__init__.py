"""The write path: decide an input on committed state, store the outcome, and only then answer."""

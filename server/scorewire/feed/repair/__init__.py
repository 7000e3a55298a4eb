"""Feed repair. `search` says how it works, and `costs` holds every figure that it works with."""

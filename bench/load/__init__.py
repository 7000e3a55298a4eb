"""The load benchmark: `python -m bench.load --help`. docs/performance.md has the method."""

"""The read path: turn committed records into frames, and write them to every subscriber."""

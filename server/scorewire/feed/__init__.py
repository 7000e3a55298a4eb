"""The supplier's hex items, and their repair. Nothing here sees a clock, a socket or a file."""

"""The rules of both sports. Nothing here sees a clock, a socket or a file."""

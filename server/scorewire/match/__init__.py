"""The rules of a match. Nothing here sees a clock, a socket or a file: the time is an argument."""

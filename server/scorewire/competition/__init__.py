"""The rules of a competition: its tables, and who takes each place. No I/O, and no clock."""

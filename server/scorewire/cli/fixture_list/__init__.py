"""A fixture list: its table, its rows, which match each row is, and entering them."""

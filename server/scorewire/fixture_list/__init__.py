"""A fixture list, from a file's bytes to what entering it would change. `node/fixture_lists.py` enters it.

`sheets` finds the rows under the `headings`, and `rows` reads each as a fixture, with `moments`, `results`
and `names`. `pairing` finds each row's match on the server, and `plan` what is to change in it.
"""

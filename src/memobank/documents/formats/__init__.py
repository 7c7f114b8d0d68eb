"""The rule formats of other tools. `table.py` lists them, and `base.py` says what a row declares."""

"""Opt-in team memory: what a team has learned and not yet agreed, in git repositories that it owns.

`entries/` reads and writes the text of entries. `store/` keeps those files in git. `session.py` opens the
stores for one call, and `index/` finds entries in them. `team/` and `tools/` answer the calls.
"""

"""Opt-in team memory: what a team has learned and not yet agreed, in git repositories that it owns.

`entry` and `facts` are the formats, and `store/` keeps their files in git. `session` opens the stores for one
call, and `index` finds entries in them. Most other modules answer a tool or a command.
"""

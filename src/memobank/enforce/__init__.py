"""The checks that rules carry, and their violations.

From a block or an entry to a check:    definition, entries, kinds, rulebook
Running checks over text:               scanning, source_file, occurrences
`memobank check`:                       check, whole_tree, new_violations
`rules --run --history`:                replay
The agent hook:                         tool_calls, steps, open_violations, records, commands
"""

"""The command line. A command only parses its options, calls a feature, and prints the result.

To add one, write a function under `@command` in the file of its subject, and list it in `commands.py`.
A command imports in its own body what its neighbours do not need, so that they start no slower.
"""

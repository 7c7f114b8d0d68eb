"""The command line. A command only parses its options, calls the layers below, and prints the result.

To add a command, write a module with its name and a function `define(parser) -> Command`.
Then list it in `commands.py`.
"""

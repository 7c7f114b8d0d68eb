"""Measuring what it takes an agent to get a file's rules in a real project, through a real server."""

"""The agent clients that memobank works with."""

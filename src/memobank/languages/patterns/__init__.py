"""Searching code by pattern, and for imports. That takes only a grammar, so it works in more languages."""

"""Plumbing that knows nothing of specs: errors, paths, text, globs, progress and the cache."""

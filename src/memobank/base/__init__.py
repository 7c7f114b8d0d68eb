"""What every package builds on: paths, text, globs, the cache, safe writing, errors and plain data."""

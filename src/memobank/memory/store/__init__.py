"""A store is a git repository of entries. This package commits to it, merges it and syncs it."""

"""The entries of every store, kept in the cache so that they can be found without reading each file."""

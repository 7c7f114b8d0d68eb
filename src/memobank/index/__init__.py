"""What governs a path, and the ranking of text, kept in the cache."""

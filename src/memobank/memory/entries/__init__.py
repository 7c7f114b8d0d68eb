"""Entries, and how they are written in a store's files. Nothing here reads a file or runs git."""

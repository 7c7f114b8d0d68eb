"""The answers of the tools and commands."""

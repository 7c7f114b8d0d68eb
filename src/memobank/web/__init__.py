"""Read-only pages for maintainers. `memobank ui` serves them, and `memobank report` writes one file."""

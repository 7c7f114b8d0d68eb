"""Read-only pages for maintainers: served by `ui`, or written as one file by `report`."""

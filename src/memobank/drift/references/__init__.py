"""Broken references: what a document cites, and the project no longer has.

`paths`, `names` and `scripts` look at one document's own files, and find suspects.
`confirmation` then searches the whole project, and keeps those that are really gone.
"""

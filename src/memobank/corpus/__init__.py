"""From files to documents.

`island` finds the project, `discovery` lists the files that may be documents, `reading` turns the bytes
of one file into a document, and `catalog` looks documents up.
"""

"""The shared code for languages that ast-grep parses. It knows no language's node kinds."""

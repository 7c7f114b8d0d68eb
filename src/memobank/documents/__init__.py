"""From files to documents: the registry, other tools' formats, Markdown, and the catalog."""

"""From files to documents: the registry, headers, sections, terms and rule formats."""

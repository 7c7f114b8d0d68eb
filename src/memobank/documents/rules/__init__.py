"""From a document to its rules."""

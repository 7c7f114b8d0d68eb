"""The answers of the tools: which documents and rules matter for a file or a question."""

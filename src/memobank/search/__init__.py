"""The text index, and the ranking of any texts against a query."""

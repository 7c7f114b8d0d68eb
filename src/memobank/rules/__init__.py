"""From documents to rules, and choosing rules for a budget."""

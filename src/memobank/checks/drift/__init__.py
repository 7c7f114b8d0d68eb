"""Drift: the documents whose code has moved on since they were reviewed."""

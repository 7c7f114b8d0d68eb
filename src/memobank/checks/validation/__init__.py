"""Validation: what is wrong with the documents themselves."""

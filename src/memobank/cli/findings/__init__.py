"""Findings as the commands print them. Every format shows the same findings."""

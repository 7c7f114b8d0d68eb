"""Specs as other tools' rule files. Start at `export.py`."""

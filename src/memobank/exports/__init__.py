"""Specs as other tools' rule files: what those files should hold. `exports/export.py` writes them."""

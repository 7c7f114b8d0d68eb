"""The formats of rule files."""

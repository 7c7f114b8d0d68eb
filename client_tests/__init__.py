"""Tests that run the vendors' real command-line agents against a scripted stand-in for a model."""

"""A scripted stand-in for a model: the server, and one module for each protocol that it speaks."""

"""The checks that rules carry, and their violations."""

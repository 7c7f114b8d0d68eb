"""Opt-in team memory: what a team has learned and not yet agreed, in git repositories that it owns."""

"""Ranking any texts against a query, by their words."""

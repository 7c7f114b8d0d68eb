"""Everything that writes into a user's project."""

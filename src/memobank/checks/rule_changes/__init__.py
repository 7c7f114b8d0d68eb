"""What a change does to the rules themselves, and which specs it reviews."""

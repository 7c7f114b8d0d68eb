"""Setting a project or a client up, and finding out why it does not work."""

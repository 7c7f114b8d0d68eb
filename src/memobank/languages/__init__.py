"""Source text to declarations, and whether two versions of it differ in more than form."""

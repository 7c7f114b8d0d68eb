"""Coverage: the source files that no spec governs."""

"""Every git command that memobank runs."""

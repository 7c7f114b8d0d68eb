"""`memobank memory ...`: one module for each subcommand. The modules that start with `_` are shared."""

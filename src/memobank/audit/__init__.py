"""What `memobank check` reports, and the evidence for a first spec."""

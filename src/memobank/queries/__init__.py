"""From the index to the answers that the tools give."""

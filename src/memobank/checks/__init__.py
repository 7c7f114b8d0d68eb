"""From documents and git to findings. Checks return data; front ends render it."""

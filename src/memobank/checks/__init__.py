"""From documents and a change to findings. Checks return data, and front ends render it."""

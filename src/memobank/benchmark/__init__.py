"""Time to context on a real project. Every figure is counted through a real server."""

"""Local search: quick to find sets, and never able to refute."""

"""The matcher: which symbol a drawing is, and how surely."""

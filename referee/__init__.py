"""Refereeing: drawings become moves, in the games of one workspace."""

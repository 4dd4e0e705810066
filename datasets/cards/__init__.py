"""Symbols and cards: our deck, people's own, dealing and printing."""

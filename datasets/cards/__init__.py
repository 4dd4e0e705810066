"""Symbols and cards: our deck, people's own, dealing and printing."""

from ladon.datasets.cards.card import Card, Symbol

__all__ = ["Card", "Symbol"]  # Released pickles look for them here.

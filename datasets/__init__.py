"""Strokes, symbols, cards, the deck, labelled gestures and their file formats."""

"""How well and how fast strokes are matched, beside $P."""

"""How well and how fast drawings are seen, on rendered clips and on real footage."""

"""How well printed cards are read back from simulated photos."""

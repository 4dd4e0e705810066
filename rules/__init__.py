"""Both games and their bots, as pure functions: no clock, file, socket or NumPy."""

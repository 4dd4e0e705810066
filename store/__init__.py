"""The database: games, gestures, keys and model versions."""

"""How many fingers the hands in a picture show."""

"""How fairly a round is judged, on simulated rounds of real drawings."""

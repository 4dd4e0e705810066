"""Who slapped the pile last. Hands bury one another, so the evidence is motion along each arm, not landmarks."""

"""What is the same for every game: guards, limits, problems, pages and the general routes."""

"""What «Смайлики» needs beyond the routes of every game: the slap."""

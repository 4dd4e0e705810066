"""«Смайлики»: a shedding game, with a slap."""

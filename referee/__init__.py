"""The jobs that join the parts: video to move, evaluation, training runs."""

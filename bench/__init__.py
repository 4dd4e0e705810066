"""Every evaluation, benchmark and baseline."""

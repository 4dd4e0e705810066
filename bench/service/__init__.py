"""``ladon bench service``: real server processes on loopback, each figure beside its baseline in the same run."""

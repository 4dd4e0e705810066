"""The two small networks that help the tracker: running them, and training them on made-up data."""

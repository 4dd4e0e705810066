"""Films one hand drawing on another, with the truth for every frame. None of it is real video."""

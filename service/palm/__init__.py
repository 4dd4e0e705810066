"""The table screen and the cameras of «Всё на ладони»."""

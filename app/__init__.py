"""Ladon, a camera referee for «Всё на ладони»."""

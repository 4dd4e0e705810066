"""«Всё на ладони»: a symbol passed round the ring from palm to palm."""

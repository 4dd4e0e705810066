"""The labelling page and its routes: gestures, training and models. They are the owner's alone."""

"""From pictures and SVG files to the strokes that a finger would make."""

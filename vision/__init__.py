"""Pictures in; tracks, drawings, finger counts, slaps and card photos out."""

"""Fine-tuning the matcher on a data folder's gestures, and deciding whether the result may serve."""

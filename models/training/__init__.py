"""Training the matcher. Only this package needs PyTorch."""

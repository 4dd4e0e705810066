"""Training our networks. Only this package imports PyTorch."""

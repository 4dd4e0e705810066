"""Our ONNX networks: running them and training them."""

"""Apply a model file to text, with onnxruntime and NumPy alone."""

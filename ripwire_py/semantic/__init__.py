"""Search by meaning: all-MiniLM-L6-v2 on onnxruntime. It is optional, and only `encoder` imports the extra."""

"""CTRL-Screener (Li 2023) and its baselines: base vectors, an optional autoencoder, a softmax layer."""

"""Time and memory of each stage and interface, against the stock pipeline."""

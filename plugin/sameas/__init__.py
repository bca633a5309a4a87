"""Finds the nodes that mean the same thing in two knowledge graphs."""

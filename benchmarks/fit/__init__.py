"""Rebuilds the default method's scorer."""

"""The default method: a fitted scorer weighs names, neighbours and attributes, in rounds."""

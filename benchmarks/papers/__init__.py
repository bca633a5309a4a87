"""The tables of the ERAlign and UDCEA papers, rebuilt beside the published figures."""

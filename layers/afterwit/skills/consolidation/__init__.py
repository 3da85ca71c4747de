"""Proposes merging skills, so that more of them fit what clients read."""

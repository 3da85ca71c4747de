"""Moves a workspace between installations, as pages of rows."""

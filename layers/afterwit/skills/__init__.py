"""Guidance served to agents, and the generators that propose it."""

"""Checkable rules mined from calls. Pure: no database, no network, no model."""

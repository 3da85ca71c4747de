"""Saved facts, preferences and notes, personal or company-wide."""

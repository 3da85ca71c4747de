"""Cleaning, redaction and filters for text that people and agents supply."""

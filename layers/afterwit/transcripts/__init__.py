"""Readers for the transcript formats. Pure: no database, no network."""

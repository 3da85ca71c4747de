"""Uploaded transcripts and their messages."""

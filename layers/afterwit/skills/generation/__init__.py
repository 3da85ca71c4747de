"""Proposes skills from what members said they were trying to do."""

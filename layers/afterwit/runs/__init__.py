"""Background work: when it is due, who holds it, and how it ended."""

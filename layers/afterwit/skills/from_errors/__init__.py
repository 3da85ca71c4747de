"""Skills that carry a mined lesson: proposing them, measuring their effect, retiring them."""

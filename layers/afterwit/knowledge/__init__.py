"""Units cut from sessions: recall, segment, promote, prune, forget and share."""

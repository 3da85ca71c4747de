"""The three stages that turn sessions into documents: segment, promote and prune."""

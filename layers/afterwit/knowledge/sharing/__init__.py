"""Documents that cross a boundary: from a person to the workspace, or between installations through a folder."""

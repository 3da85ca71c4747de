"""What crosses every feature: erasing a member; exporting, importing and deleting a workspace."""

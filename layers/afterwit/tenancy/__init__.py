"""Workspaces, members, keys, roles, folders and the audit log."""

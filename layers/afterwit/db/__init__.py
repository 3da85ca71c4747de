"""PostgreSQL: connections, transactions scoped to a workspace, and migrations."""

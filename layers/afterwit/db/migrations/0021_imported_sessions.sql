-- Lets an import find where earlier pages left a session. Only imported calls have no duration, so the gateway's
-- own inserts do not pay for it.
create index calls_imported_by_session on calls (workspace_id, session_id) where duration_ms is null;

-- The log outlives servers, connectors and tools, so it holds their ids without foreign keys, and the tool's name.
create table calls (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    created_at timestamptz not null default clock_timestamp(),
    member_id uuid,
    server_id uuid,
    connector_id uuid,
    tool_id uuid,
    tool_name text not null,
    outcome text not null check (outcome in ('ok', 'failed', 'blocked')),
    error_code text,
    duration_ms integer,
    session_id uuid not null,
    imported_member text, -- Stands for the person in an imported log who is no member.
    learnable boolean not null default false,
    intent text,
    shape jsonb,
    earlier text[], -- The tools that had succeeded in the session.
    kept_values jsonb,
    identifiers jsonb,
    primary key (workspace_id, id),
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete set null (member_id),
    constraint calls_keep_nothing_without_consent
        check (learnable or num_nonnulls(intent, shape, earlier, kept_values, identifiers) = 0)
);

create index calls_by_time on calls (workspace_id, created_at, id);
create index calls_by_member on calls (workspace_id, member_id, created_at);
create index calls_by_tool on calls (workspace_id, tool_id, created_at);

call isolate('calls');

-- Each member's latest session, so that a call need not search the log for what came before it.
create table call_sessions (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    id uuid not null default gen_random_uuid(),
    last_at timestamptz not null default now(),
    succeeded text[] not null,
    primary key (workspace_id, member_id),
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete cascade
) with (fillfactor = 50);
call isolate('call_sessions');

-- How many calls each guard has met, so that exactly one in twenty is let through.
create table guard_counts (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    tool_id uuid not null,
    lesson_key text not null,
    calls bigint not null default 1,
    primary key (workspace_id, tool_id, lesson_key),
    foreign key (workspace_id, tool_id) references tools (workspace_id, id) on delete cascade
);
call isolate('guard_counts');

-- Lets an import find where earlier pages left a session. Only imported calls have no duration, so the gateway's
-- own inserts do not pay for it.
create index calls_imported_by_session on calls (workspace_id, session_id) where duration_ms is null;

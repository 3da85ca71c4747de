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
    -- Only an imported call has these: digests of the labels that its log gave to its session and its person.
    imported_session text,
    imported_member text,
    learnable boolean not null default false,
    intent text,
    shape jsonb,
    kept_values jsonb,
    identifiers jsonb,
    primary key (workspace_id, id),
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete set null (member_id),
    constraint calls_keep_nothing_without_consent
        check (learnable or num_nonnulls(intent, shape, kept_values, identifiers) = 0)
);

create index calls_by_time on calls (workspace_id, created_at, id);
create index calls_by_member on calls (workspace_id, member_id, created_at);
create index calls_by_tool on calls (workspace_id, tool_id, created_at);

call isolate('calls');

create table connectors (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    name text not null,
    kind text not null check (kind in ('mcp', 'openapi')),
    url text, -- Where calls go. Null until a description that is read in a run has named it.
    spec_url text,
    sealed_query bytea, -- The two URLs are stored without their queries, which may hold a key.
    sealed_spec_query bytea,
    sealed_credential bytea,
    member_credentials text not null default 'optional' check (member_credentials in ('off', 'optional', 'required')),
    tool_prefix text,
    refuse_invalid boolean not null default false,
    failure_rule jsonb not null default '{}',
    auto_refresh boolean not null default true,
    skipped jsonb not null default '[]',
    refreshed_at timestamptz,
    refresh_error text,
    refresh_due_at timestamptz,
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id)
);
call isolate('connectors');

-- Schemas are json, not jsonb, which would reorder the arguments that an agent reads.
create table tools (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    connector_id uuid not null,
    name text not null,
    upstream_name text not null,
    title text,
    description text not null default '',
    input_schema json not null,
    output_schema json, -- What an MCP upstream promises, and so what agents are promised.
    response_schema json, -- What an API description says of a reply. Never served, as replies often differ.
    annotations jsonb not null default '{}',
    read_only boolean not null default false,
    operation jsonb, -- How arguments become an HTTP request.
    enabled boolean not null default true,
    removed_at timestamptz, -- A tool that its upstream dropped keeps its row, and so its name, calls and skills.
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (workspace_id, name),
    unique (workspace_id, connector_id, upstream_name),
    foreign key (workspace_id, connector_id) references connectors on delete cascade
);
call isolate('tools');
call searchable('tools', 'tool', $$concat_ws(' ', name, title, left(description, 4000))$$);
call linkable('tools', 'tool');

create table servers (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    name text not null,
    skill_delivery text not null default 'auto' check (skill_delivery in ('inline', 'index', 'auto')),
    skill_budget integer not null default 2000,
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id)
);
call isolate('servers');

create table server_connectors (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    server_id uuid not null,
    connector_id uuid not null,
    primary key (workspace_id, server_id, connector_id),
    foreign key (workspace_id, server_id) references servers on delete cascade,
    foreign key (workspace_id, connector_id) references connectors on delete cascade
);
create index on server_connectors (workspace_id, connector_id);
call isolate('server_connectors');

create table member_credentials (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    connector_id uuid not null,
    sealed_credential bytea not null,
    primary key (workspace_id, member_id, connector_id),
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete cascade,
    foreign key (workspace_id, connector_id) references connectors on delete cascade
);
create index on member_credentials (workspace_id, connector_id);
call isolate('member_credentials');

create table upstream_sessions (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    connector_id uuid not null,
    protocol_version text not null,
    session_id text, -- Null where the upstream keeps no sessions.
    primary key (workspace_id, member_id, connector_id),
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete cascade,
    foreign key (workspace_id, connector_id) references connectors on delete cascade
);
create index on upstream_sessions (workspace_id, connector_id);
call isolate('upstream_sessions');

-- A personal session goes with its owner. A workspace-wide one has no owner, and outlives whoever uploaded it.
create table sessions (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    client_id text not null,
    client_digest bytea not null,
    member_id uuid,
    owner_id uuid,
    scope text not null check (scope in ('personal', 'workspace')),
    project text,
    agent text,
    category text,
    message_count integer not null default 0,
    signals jsonb not null default '{}',
    density double precision not null default 0,
    started_at timestamptz,
    ended_at timestamptz,
    forgotten_at timestamptz,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (client_digest, member_id, workspace_id),
    foreign key (workspace_id, member_id) references members on delete set null (member_id),
    foreign key (workspace_id, owner_id) references members on delete cascade,
    check ((scope = 'personal') = (owner_id is not null))
);
create index on sessions (member_id);
create index on sessions (owner_id, workspace_id);
create index on sessions (project, workspace_id);
create index on sessions (workspace_id, created_at, id);
create index on sessions (ended_at, started_at, workspace_id);
call isolate('sessions');

create table messages (
    workspace_id uuid not null default current_workspace(),
    session_id uuid not null,
    position integer not null,
    client_id text not null,
    role text not null,
    speaker text,
    content text not null,
    tool_calls jsonb not null default '[]',
    tool_summary text,
    said_at timestamptz,
    created_at timestamptz not null default now(),
    primary key (workspace_id, session_id, position),
    foreign key (workspace_id, session_id) references sessions on delete cascade
);
-- Costly to gather, and no query can use them.
alter table messages alter content set statistics 0, alter tool_calls set statistics 0,
    alter tool_summary set statistics 0;
call isolate('messages');

create function message_text(speaker text, content text, tool_summary text) returns text language sql immutable
return coalesce(speaker || ': ', '') || content || coalesce(E'\n' || tool_summary, '');

call searchable_in_passages('sessions', 'session', $$
    select session_id as id, position, message_text(speaker, content, tool_summary) as text,
           owner_id as audience, forgotten_at is not null as withheld
    from messages join sessions on (sessions.workspace_id, sessions.id) = (messages.workspace_id, session_id)
$$);

create table session_tombstones (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    client_digest bytea not null,
    primary key (workspace_id, member_id, client_digest),
    foreign key (workspace_id, member_id) references members on delete cascade
);
call isolate('session_tombstones');

create table skills (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    name text not null,
    title text not null,
    when_to_use text not null,
    instruction text not null,
    procedure text,
    connector_id uuid,
    server_id uuid,
    folder_id uuid,
    tool_id uuid, -- Set if it is about one tool only, and then served only to those who may use that tool.
    kind text not null default 'skill' check (kind in ('skill', 'merge', 'retirement')),
    source text not null check (source in ('manual', 'llm', 'finder', 'consolidation', 'errors')),
    status text not null default 'pending' check (status in ('pending', 'applied', 'dismissed')),
    version integer not null default 1,
    -- How a generator knows a proposal again, whatever it is renamed to, and the part of its work that made it.
    proposal_key text,
    proposal_scope text,
    evidence jsonb not null default '{}',
    warning text,
    source_url text,
    license text,
    -- What a merge or a retirement takes out of service, and the version of each that it was made from.
    replaces uuid[] not null default '{}',
    replaced_versions integer[] not null default '{}',
    replaced_by uuid,
    dismissed_reason text,
    use_count bigint not null default 0,
    last_used_at timestamptz,
    created_by uuid,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default clock_timestamp(),
    applied_at timestamptz,
    decided_at timestamptz,
    primary key (workspace_id, id),
    unique (workspace_id, name),
    unique (workspace_id, source, proposal_key),
    constraint skills_have_one_owner check (num_nonnulls(connector_id, server_id) = 1),
    foreign key (workspace_id, connector_id) references connectors (workspace_id, id) on delete cascade,
    foreign key (workspace_id, server_id) references servers (workspace_id, id) on delete cascade,
    foreign key (workspace_id, folder_id) references folders (workspace_id, id),
    foreign key (workspace_id, replaced_by) references skills (workspace_id, id) on delete set null (replaced_by),
    foreign key (workspace_id, created_by) references members (workspace_id, id) on delete set null (created_by)
);
create index on skills (workspace_id, status, created_at, id);
create index on skills (workspace_id, connector_id) where connector_id is not null;
create index on skills (workspace_id, server_id) where server_id is not null;
create index on skills (workspace_id, folder_id) where folder_id is not null;
create index on skills (workspace_id, replaced_by) where replaced_by is not null;
create index on skills (workspace_id, created_by) where created_by is not null;
call isolate('skills');
call searchable('skills', 'skill', $$concat_ws(' ', title, when_to_use, instruction, procedure)$$);

-- What a skill said before each edit.
create table skill_versions (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    skill_id uuid not null,
    version integer not null,
    title text not null,
    when_to_use text not null,
    instruction text not null,
    procedure text,
    edited_by uuid,
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (workspace_id, skill_id, version),
    foreign key (workspace_id, skill_id) references skills (workspace_id, id) on delete cascade,
    foreign key (workspace_id, edited_by) references members (workspace_id, id) on delete set null (edited_by)
);
create index on skill_versions (workspace_id, edited_by) where edited_by is not null;
call isolate('skill_versions');

-- A lesson outlives its tool, so that its retirement can be proposed: tool_id has no foreign key.
create table skill_lessons (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    skill_id uuid not null,
    tool_id uuid not null,
    key text not null,
    lesson jsonb not null,
    sentence text not null,
    guard boolean not null default false,
    applied_at timestamptz,
    primary key (workspace_id, skill_id, tool_id, key),
    foreign key (workspace_id, skill_id) references skills (workspace_id, id) on delete cascade
);
create index on skill_lessons (workspace_id, tool_id);
call isolate('skill_lessons');

-- When each group of skills was last looked at, so that consolidation and generation take turns.
create table skill_turns (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    source text not null,
    scope text not null,
    fingerprint text, -- Of what was looked at, so that the schedule skips a group that has not changed.
    taken_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, source, scope)
);
call isolate('skill_turns');

create table memories (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    -- Null for a company item.
    owner_id uuid,
    scope text not null generated always as (case when owner_id is null then 'company' else 'personal' end) stored,
    author_id uuid,
    kind text not null check (kind in ('fact', 'preference', 'note')),
    content text not null,
    digest bytea not null,
    tags text[] not null,
    about text[] not null,
    folder_id uuid,
    status text not null check (status in ('pending', 'applied', 'dismissed', 'replaced', 'edited')),
    -- What this item asks to replace. It takes effect when the item is applied.
    replaces uuid,
    -- Set on an earlier version, which is forgotten together with its successor.
    replaced_by uuid,
    expires_at timestamptz,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    foreign key (workspace_id, owner_id) references members on delete cascade,
    foreign key (workspace_id, author_id) references members on delete set null (author_id),
    foreign key (workspace_id, folder_id) references folders,
    foreign key (workspace_id, replaces) references memories on delete set null (replaces) deferrable initially deferred,
    foreign key (workspace_id, replaced_by) references memories on delete cascade deferrable initially deferred,
    constraint personal_memories_have_no_folder check (owner_id is null or folder_id is null)
);
create index on memories (workspace_id, owner_id);
create index on memories (workspace_id, digest);
create index on memories (workspace_id, created_at, id);
create index on memories (workspace_id, author_id);
create index on memories (workspace_id, folder_id) where folder_id is not null;
create index on memories (workspace_id, replaces) where replaces is not null;
create index on memories (workspace_id, replaced_by) where replaced_by is not null;
create index on memories (workspace_id, expires_at) where expires_at is not null;
call isolate('memories');
call linkable('memories', 'memory');
call searchable('memories', 'memory', $$
    case when status <> 'edited' then concat_ws(' ', content, array_to_string(tags || about, ' ')) end
$$, 'owner_id');

create table folders (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    parent_id uuid,
    name text not null,
    -- Built-in roles by name and custom roles by id; null is no limit. Deleting a role leaves its id here, so that
    -- the folder never opens up.
    roles text[],
    created_at timestamptz not null default now(),
    primary key (workspace_id, id),
    foreign key (workspace_id, parent_id) references folders (workspace_id, id)
);
create index on folders (workspace_id, parent_id);
call isolate('folders');

-- The folders that someone with these roles may see: those where they pass every limit on the way down.
create function visible_folders(held text[]) returns setof uuid language sql stable as $$
    with recursive allowed as (
        select id, parent_id from folders where 'admin' = any(held) or roles is null or roles && held
    ), visible as (
        select id from allowed where parent_id is null
        union all
        select allowed.id from allowed join visible on allowed.parent_id = visible.id
    )
    select id from visible
$$;

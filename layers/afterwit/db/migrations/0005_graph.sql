-- An alias is an entity that was merged into another. Nothing is rewritten for good, so a merge can be undone.
create table entities (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id text not null,
    label text not null,
    -- Set while the label is one member's private wording.
    label_owner_id uuid,
    type text not null default 'concept',
    merged_into text,
    -- The end of the merged_into chain: the entity's own id, unless it is an alias.
    canonical_id text not null,
    -- Named by an admin for the whole workspace: visible to every member, and kept without edges.
    declared boolean not null default false,
    -- Renamed or merged by an admin, whose work must outlast the edges that it had then.
    curated boolean not null default false,
    primary key (workspace_id, id),
    foreign key (workspace_id, merged_into) references entities (workspace_id, id) deferrable initially deferred
);
create index entities_by_canonical_id on entities (workspace_id, canonical_id);
create index entities_by_merge on entities (workspace_id, merged_into) where merged_into is not null;
call isolate('entities');

-- An end is a typed reference. Its origin is the id that it was written with; its id follows merges.
create table edges (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    created_at timestamptz not null default now(),
    subject_type text not null check (subject_type in ('entity', 'tool', 'memory', 'unit')),
    subject_id text not null,
    subject_origin text not null,
    predicate text not null,
    object_type text not null check (object_type in ('entity', 'tool', 'memory', 'unit')),
    object_id text not null,
    object_origin text not null,
    -- The tool's argument that the edge is about, if any.
    argument text not null default '',
    source text not null,
    confidence double precision not null check (confidence between 0 and 1),
    -- A rejected edge stays, so that whatever found it cannot bring it back.
    rejected boolean not null default false,
    primary key (workspace_id, id),
    constraint edges_are_distinct
        unique (workspace_id, subject_origin, predicate, object_origin, subject_type, object_type, argument)
);
create index edges_by_subject on edges (subject_id, workspace_id, predicate);
create index edges_by_object on edges (object_id, workspace_id, predicate);
call isolate('edges');

-- Two entities that may be one. Applying the pair makes the first an alias of the second.
create table entity_pairs (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    created_at timestamptz not null default now(),
    alias_id text not null,
    entity_id text not null,
    reason text not null,
    status text not null default 'pending' check (status in ('pending', 'applied', 'dismissed')),
    primary key (workspace_id, id),
    foreign key (workspace_id, alias_id) references entities (workspace_id, id) on delete cascade,
    foreign key (workspace_id, entity_id) references entities (workspace_id, id) on delete cascade
);
create unique index entity_pairs_are_distinct
    on entity_pairs (workspace_id, least(alias_id, entity_id), greatest(alias_id, entity_id));
create index entity_pairs_by_alias on entity_pairs (workspace_id, alias_id);
create index entity_pairs_by_entity on entity_pairs (workspace_id, entity_id);
call isolate('entity_pairs');

-- Writers of one workspace's graph take turns, or one could drop an entity as an orphan while another links to it.
create function lock_graph(workspace uuid) returns void language sql as $$
    select pg_advisory_xact_lock(hashtextextended('graph ' || workspace, 0))
$$;

-- The triggers name the workspace, because a cascade runs them as the tables' owner, outside row-level security.
create function drop_orphaned_entities() returns trigger language plpgsql as $$
begin
    perform lock_graph(workspace_id) from (select distinct workspace_id from gone) as workspaces;
    delete from entities
    using (
        select workspace_id, subject_id as id from gone where subject_type = 'entity'
        union
        select workspace_id, object_id from gone where object_type = 'entity'
    ) as touched
    where (entities.workspace_id, entities.canonical_id) = (touched.workspace_id, touched.id)
        and not exists (
            select from entities kin
            where (kin.workspace_id, kin.canonical_id) = (touched.workspace_id, touched.id)
                and (kin.declared or kin.curated)
            offset 0
        )
        and not exists (
            select from edges where (workspace_id, subject_id) = (touched.workspace_id, touched.id) offset 0
        )
        and not exists (
            select from edges where (workspace_id, object_id) = (touched.workspace_id, touched.id) offset 0
        );
    return null;
end $$;
create trigger drop_orphaned_entities after delete on edges
    referencing old table as gone for each statement execute function drop_orphaned_entities();

create function drop_edges() returns trigger language plpgsql as $$
begin
    perform lock_graph(workspace_id) from (select distinct workspace_id from gone) as workspaces;
    -- OFFSET keeps each look-up on its index. As a join, a workspace that the statistics miss gets a quadratic plan.
    delete from edges where ctid = any(array(
        select found.ctid from gone, lateral (
            select ctid from edges
            where (workspace_id, subject_id, subject_type) = (gone.workspace_id, gone.id::text, tg_argv[0])
            union all
            select ctid from edges
            where (workspace_id, object_id, object_type) = (gone.workspace_id, gone.id::text, tg_argv[0])
            offset 0
        ) as found
    ));
    return null;
end $$;

-- Makes a table's rows nodes of the graph: deleting one, by a cascade too, takes its edges and orphaned entities along.
create procedure linkable(table_name regclass, node_type text) language plpgsql as $$
begin
    execute format(
        'create trigger drop_edges after delete on %s referencing old table as gone '
        'for each statement execute function drop_edges(%L)', table_name, node_type
    );
end $$;

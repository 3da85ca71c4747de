create table units (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    owner_id uuid, -- the audience: one member, or the whole workspace if null
    session_id uuid,
    first_position integer,
    last_position integer,
    project text,
    agent text,
    author text, -- this and the next are as an imported document gave them
    origin_session text,
    category text not null,
    topic text not null,
    text text not null,
    relevance real not null check (relevance between 0 and 10),
    tier text not null default 'segmented' check (tier in ('segmented', 'canonical', 'archived')),
    source text not null check (source in ('deterministic', 'model', 'offer', 'import')),
    digest text, -- of the audience, project and text that it was segmented with
    hidden boolean not null default false, -- its session is softly forgotten
    retrievals integer not null default 0,
    superseded_by uuid, -- no foreign key: an imported document may name a successor that never arrives
    occurred_at timestamptz not null, -- when it was said, which decides what is newer
    restored_at timestamptz,
    revised_at timestamptz not null default now(),
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (digest, workspace_id),
    foreign key (workspace_id, owner_id) references members (workspace_id, id) on delete cascade,
    foreign key (workspace_id, session_id) references sessions (workspace_id, id) on delete set null (session_id)
);
-- The workspace comes last where it can, or a planner with no statistics takes any of these for a lookup by id.
create index on units (owner_id, workspace_id);
create index on units (session_id, workspace_id, first_position);
create index on units (workspace_id, created_at, id);
create index on units (tier, workspace_id);
create index on units (superseded_by, workspace_id) where superseded_by is not null;
call isolate('units');
call linkable('units', 'unit');
call searchable('units', 'unit', $$concat_ws(' ', topic, text)$$, 'owner_id', withheld => 'hidden');

-- Units follow their session to another project or agent, or a filtered recall would find them under the old one.
create function relabel_units() returns trigger language plpgsql as $$
begin
    update units set project = new.project, agent = new.agent, revised_at = now() where session_id = new.id;
    return null;
end $$;
create trigger relabel_units after update of project, agent on sessions for each row
    when ((old.project, old.agent) is distinct from (new.project, new.agent)) execute function relabel_units();

-- Only today's rows matter: they keep a repeated query from counting twice.
create table unit_retrievals (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    unit_id uuid not null,
    member_id uuid not null,
    day date not null,
    query_digest bytea not null,
    primary key (workspace_id, unit_id, member_id, day, query_digest),
    foreign key (workspace_id, unit_id) references units (workspace_id, id) on delete cascade,
    foreign key (workspace_id, member_id) references members (workspace_id, id) on delete cascade
);
create index on unit_retrievals (workspace_id, member_id, day);
call isolate('unit_retrievals');

create table segment_cursors (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    session_id uuid not null,
    next_position integer not null,
    primary key (workspace_id, session_id),
    foreign key (workspace_id, session_id) references sessions (workspace_id, id) on delete cascade
);
call isolate('segment_cursors');

-- A session or unit that the pipeline could not handle, and when to try it again.
create table setbacks (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    session_id uuid,
    unit_id uuid,
    item_id uuid not null check (item_id = coalesce(session_id, unit_id)),
    run_id uuid not null,
    reason text not null,
    failures integer not null, -- a model's outage is not the item's fault, and is not counted
    retry_at timestamptz not null,
    primary key (workspace_id, item_id),
    foreign key (workspace_id, session_id) references sessions (workspace_id, id) on delete cascade,
    foreign key (workspace_id, unit_id) references units (workspace_id, id) on delete cascade
);
create index on setbacks (workspace_id, session_id);
create index on setbacks (workspace_id, unit_id);
call isolate('setbacks');

create table categories (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id text not null,
    name text not null,
    parent text,
    primary key (workspace_id, id)
);
call isolate('categories');

-- A document put forward for the whole workspace. A decided row stays, so that the same one is not put forward again.
create table document_proposals (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    kind text not null check (kind in ('offer', 'import')),
    status text not null default 'pending' check (status in ('pending', 'applied', 'dismissed')),
    unit_id uuid not null, -- the workspace-wide unit that applying it writes
    digest text not null,
    document jsonb not null,
    replaced jsonb, -- what that unit held before, for undoing
    offered_id uuid, -- the personal unit behind an offer
    proposer_id uuid,
    decided_at timestamptz,
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (workspace_id, unit_id, digest),
    foreign key (workspace_id, offered_id) references units (workspace_id, id) on delete cascade,
    foreign key (workspace_id, proposer_id) references members (workspace_id, id) on delete set null (proposer_id)
);
create index on document_proposals (workspace_id, status, created_at, id);
create index on document_proposals (workspace_id, offered_id);
create index on document_proposals (workspace_id, proposer_id);
call isolate('document_proposals');

-- A relation that an imported document states. The other unit may arrive later, and the edge is made then.
create table stated_relations (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    unit_id uuid not null,
    relation text not null,
    other_id uuid not null,
    primary key (workspace_id, unit_id, relation, other_id),
    foreign key (workspace_id, unit_id) references units (workspace_id, id) on delete cascade
);
create index on stated_relations (workspace_id, other_id);
call isolate('stated_relations');

-- A deleted workspace-wide document, which a shared folder must not bring back.
create table unit_tombstones (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null,
    created_at timestamptz not null default now(),
    primary key (workspace_id, id)
);
call isolate('unit_tombstones');

-- Handlers act as afterwit_app, which owns nothing, so row-level security binds them. The owner is not bound:
-- FORCE would make its data migrations silently change no row.
do $$
begin
    create role afterwit_app nologin;
exception when duplicate_object or unique_violation then
    null;  -- Roles belong to the cluster, and another database made it.
end $$;

do $$
begin
    if not pg_has_role('afterwit_app', 'set') then
        grant afterwit_app to current_user with set true;
    end if;
end $$;

alter default privileges revoke execute on functions from public;
alter default privileges grant execute on functions to afterwit_app;
grant select on migrations to afterwit_app;

-- A transaction-local setting reads '' after its transaction, not null.
create function current_workspace() returns uuid language sql stable
return nullif(current_setting('afterwit.workspace', true), '')::uuid;

create function current_member() returns uuid language sql stable
return nullif(current_setting('afterwit.member', true), '')::uuid;

-- A function, because RDS Proxy pins a connection that calls set_config itself.
-- The planner takes every workspace for an average one, so it would have a small one scan a large neighbour's rows.
create function enter_workspace(workspace uuid, member uuid default null) returns void language plpgsql as $$
begin
    perform set_config('afterwit.workspace', workspace::text, true),
            set_config('afterwit.member', coalesce(member::text, ''), true),
            set_config('enable_seqscan', 'off', true);
end $$;

create procedure isolate(name regclass, owner_column text default 'workspace_id') language plpgsql as $$
begin
    execute format('alter table %s enable row level security', name);
    execute format('create policy own_workspace on %s using (%I = (select current_workspace()))', name, owner_column);
    execute format('grant select, insert, update, delete on %s to afterwit_app', name);
end $$;

create table workspaces (
    id uuid primary key default current_workspace(),
    name text not null,
    suspended boolean not null default false,
    requests_per_minute integer not null,
    settings jsonb not null default '{}',
    hash_key bytea not null,
    created_at timestamptz not null default clock_timestamp()
);
create index on workspaces (created_at, id);
call isolate('workspaces', 'id');

create table members (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    email text not null,
    role text not null check (role in ('admin', 'editor', 'viewer')),
    learning text not null default 'inherit' check (learning in ('inherit', 'on', 'off')),
    opted_out boolean not null default false,
    memory_access text check (memory_access in ('none', 'read', 'personal', 'contribute')),
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    unique (email, workspace_id)
);
call isolate('members');

-- Null lists mean that the role says nothing about tools. An id whose connector or tool is gone matches nothing.
create table roles (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    name text not null,
    connector_ids uuid[],
    tool_ids uuid[],
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id),
    check ((connector_ids is null) = (tool_ids is null))
);
create unique index roles_name on roles (workspace_id, lower(name));
call isolate('roles');

create table member_roles (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    role_id uuid not null,
    primary key (workspace_id, member_id, role_id),
    foreign key (workspace_id, member_id) references members on delete cascade,
    foreign key (workspace_id, role_id) references roles on delete cascade
);
create index on member_roles (workspace_id, role_id);
call isolate('member_roles');

create table api_keys (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    member_id uuid not null,
    name text not null,
    prefix text not null,
    digest bytea not null unique,
    seen_by_others boolean not null,
    created_at timestamptz not null default clock_timestamp(),
    last_used_at timestamptz,
    revoked_at timestamptz,
    primary key (workspace_id, id),
    foreign key (workspace_id, member_id) references members on delete cascade
);
create index on api_keys (workspace_id, member_id);
call isolate('api_keys');

create table audit_log (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    actor text not null,
    action text not null,
    target_id text,
    detail jsonb not null default '{}',
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, id)
);
create index on audit_log (workspace_id, created_at, id);
create index on audit_log (workspace_id, target_id);
call isolate('audit_log');
revoke update, delete on audit_log from afterwit_app;

-- Unlogged, so that counting a request waits for no disk. A crash forgives at most one minute.
create unlogged table request_counts (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    subject_id uuid not null,
    window_end timestamptz not null,
    requests integer not null,
    primary key (workspace_id, subject_id)
) with (fillfactor = 50);
call isolate('request_counts');

-- Counts one request of a member or a workspace. Gives the seconds to wait if that is one too many, and otherwise 0.
create function count_request(subject uuid, per_minute integer) returns integer language plpgsql as $$
declare
    counted request_counts;
begin
    insert into request_counts as c (subject_id, window_end, requests) values (subject, now() + interval '1 minute', 1)
    on conflict (workspace_id, subject_id) do update
        set requests = case when c.window_end <= now() then 1 else c.requests + 1 end,
            window_end = case when c.window_end <= now() then excluded.window_end else c.window_end end
    returning * into counted;
    return case when counted.requests <= per_minute then 0
                else least(60, greatest(1, ceil(extract(epoch from counted.window_end - now())))) end;
end $$;

-- The key decides the workspace, so this look-up must see past row-level security.
create function find_key(key_digest bytea) returns api_keys language plpgsql stable security definer
set search_path from current as $$
declare
    key api_keys;
begin
    select * into key from api_keys where digest = key_digest and revoked_at is null;
    return key;
end $$;

create function sign_in_with_key(key_digest bytea) returns void language plpgsql as $$
declare
    key api_keys := find_key(key_digest);
begin
    if key.id is null then
        return;
    end if;
    perform enter_workspace(key.workspace_id, key.member_id);
    if key.last_used_at is null or key.last_used_at < now() - interval '5 minutes' then
        update api_keys set last_used_at = now()
        where id = (select id from api_keys where id = key.id for no key update skip locked);
    end if;
end $$;

-- What the operator may see of every workspace. A view runs with its owner's rights.
create view workspace_directory as
select id, name, suspended, requests_per_minute, created_at,
       (select count(*) from members where workspace_id = w.id) as member_count
from workspaces w;
grant select on workspace_directory to afterwit_app;

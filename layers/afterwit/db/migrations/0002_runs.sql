create table runs (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    id uuid not null default gen_random_uuid(),
    kind text not null,
    status text not null default 'queued' check (status in ('queued', 'running', 'succeeded', 'failed')),
    params jsonb not null default '{}',
    result jsonb,
    error text,
    scheduled boolean not null default false,
    input_tokens bigint not null default 0,
    output_tokens bigint not null default 0,
    attempts integer not null default 0,
    lease_id uuid,
    -- Past this time nobody is known to hold the run or its ticket, so the schedule sends it again.
    lease_until timestamptz not null default now() + interval '5 minutes',
    created_at timestamptz not null default clock_timestamp(),
    started_at timestamptz,
    finished_at timestamptz,
    primary key (workspace_id, id)
);
create unique index runs_queued_once on runs (workspace_id, kind, md5(params::text)) where status = 'queued';
create index on runs (workspace_id, created_at, id);
create index on runs (workspace_id, kind, status);
create index on runs (lease_until) where status in ('queued', 'running');
call isolate('runs');

create table due_work (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    kind text not null,
    due_at timestamptz not null,
    primary key (workspace_id, kind)
);
create index on due_work (kind, due_at);
call isolate('due_work');

-- Most calls find the work due already. They take only a shared lock, so that they do not wait for each other,
-- while the schedule cannot claim the work before what made it due is committed.
create function mark_due(work_kind text, at timestamptz default null) returns void language plpgsql as $$
begin
    at := coalesce(at, now());
    perform from due_work where kind = work_kind and due_at <= at for key share;
    if not found then
        insert into due_work as d (kind, due_at) values (work_kind, at)
        on conflict (workspace_id, kind) do update set due_at = least(d.due_at, excluded.due_at);
    end if;
end $$;

-- Turns due work into queued runs, across workspaces, and gives them with the runs whose ticket or worker was lost.
create function claim_due_runs(kinds text[], most integer) returns table (workspace_id uuid, run_id uuid, kind text)
language sql security definer set search_path from current as $$
    with claimed as (
        delete from due_work where (workspace_id, kind) in (
            select d.workspace_id, d.kind from due_work d
            where d.kind = any(kinds) and d.due_at <= now()
              and not (select suspended from workspaces w where w.id = d.workspace_id)
            order by d.due_at limit most for update skip locked)
        returning workspace_id, kind
    ), queued as (
        insert into runs (workspace_id, kind, scheduled) select workspace_id, kind, true from claimed
        on conflict do nothing
        returning workspace_id, id, kind
    ), lost as (
        update runs set lease_until = now() + interval '5 minutes', lease_id = null where (workspace_id, id) in (
            select r.workspace_id, r.id from runs r
            where r.status in ('queued', 'running') and r.lease_until <= now() and r.kind = any(kinds)
              and not (select suspended from workspaces w where w.id = r.workspace_id)
            limit most for update skip locked)
        returning workspace_id, id, kind
    )
    select * from queued union all select * from lost
$$;

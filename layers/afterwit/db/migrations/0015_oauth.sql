create table member_identities (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    member_id uuid not null,
    issuer text not null,
    subject text not null,
    created_at timestamptz not null default clock_timestamp(),
    primary key (workspace_id, member_id, issuer),
    unique (subject, issuer, workspace_id),
    foreign key (workspace_id, member_id) references members on delete cascade
);
call isolate('member_identities');

-- No workspace is known yet, so these two look past row-level security.
create function oauth_settings(server uuid, workspace uuid) returns table (issuer text, audience text)
language sql stable security definer set search_path from current as $$
    select settings ->> 'oauth_issuer', settings ->> 'oauth_audience' from workspaces
    where id = coalesce((select workspace_id from servers where id = server), workspace)
$$;

-- The members that a token could stand for: those bound to its subject, and those with its address who are not bound.
create function oauth_memberships(token_issuer text, token_subject text, verified_email text, server uuid)
returns table (workspace_id uuid, workspace_name text, member_id uuid, is_bound boolean, issuer text, audience text)
language sql stable security definer set search_path from current as $$
    with bound as (
        select workspace_id, member_id from member_identities where (subject, issuer) = (token_subject, token_issuer)
    ), candidates as (
        select workspace_id, member_id, true as is_bound from bound
        union all
        select m.workspace_id, m.id, false from members m
        where m.email = verified_email and m.workspace_id not in (select workspace_id from bound)
          and not exists (select from member_identities i
                          where (i.workspace_id, i.member_id, i.issuer) = (m.workspace_id, m.id, token_issuer))
    )
    select w.id, w.name, c.member_id, c.is_bound, w.settings ->> 'oauth_issuer', w.settings ->> 'oauth_audience'
    from candidates c join workspaces w on w.id = c.workspace_id
    where server is null or exists (select from servers s where (s.workspace_id, s.id) = (w.id, server))
    order by w.created_at
$$;

-- A URL names only the server, so no two workspaces may share its id.
create unique index on servers (id);

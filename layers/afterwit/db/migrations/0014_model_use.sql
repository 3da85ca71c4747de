create table model_tokens (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    day date not null default (now() at time zone 'utc')::date,
    tokens bigint not null,
    primary key (workspace_id, day)
);
call isolate('model_tokens');

-- Requests whose reply was unusable, by digest, so that they are not paid for again.
create table unusable_requests (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    digest text not null,
    reason text not null,
    created_at timestamptz not null default now(),
    primary key (workspace_id, digest)
);
call isolate('unusable_requests');

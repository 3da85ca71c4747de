create table webhooks (
    workspace_id uuid primary key default current_workspace() references workspaces on delete cascade,
    host text not null,
    sealed bytea not null, -- The signing secret, and the URL, which for Slack is itself a credential.
    failures integer not null default 0,
    last_error text,
    last_sent_at timestamptz
);
call isolate('webhooks');

-- Items that began to wait since the webhook was last sent. They commit with the item, so none is missed.
create table unannounced_items (
    workspace_id uuid not null default current_workspace() references webhooks on delete cascade,
    id uuid not null,
    primary key (workspace_id, id)
);
call isolate('unannounced_items');

create function announce_later() returns trigger language plpgsql as $$
begin
    insert into unannounced_items (id) select new.id from webhooks where workspace_id = new.workspace_id
    on conflict do nothing;
    if found then
        perform mark_due('send_webhooks');
    end if;
    return null;
end $$;

create trigger announce_later after insert on skills
    for each row when (new.status = 'pending') execute function announce_later();
create trigger announce_later after insert on memories
    for each row when (new.status = 'pending') execute function announce_later();
create trigger announce_later after insert on document_proposals
    for each row when (new.status = 'pending') execute function announce_later();
create trigger announce_later after insert on entity_pairs
    for each row when (new.status = 'pending') execute function announce_later();

create view reviewables with (security_invoker) as
select id, kind, status from skills
union all select id, 'memory', status from memories where owner_id is null
union all select id, 'document', status from document_proposals
union all select id, 'entity_pair', status from entity_pairs;
grant select on reviewables to afterwit_app;

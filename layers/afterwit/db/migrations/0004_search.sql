-- A document is one row of a feature's table. It has passages: one for a memory, one per message for a session.

-- Locking a shelf's row is what makes writers of one kind take turns.
create table search_shelves (
    workspace_id uuid not null default current_workspace() references workspaces on delete cascade,
    kind text not null,
    next_number integer not null default 0,
    open_block integer not null default 0,
    open_block_passages integer not null default 0,
    passages bigint not null default 0,
    words bigint not null default 0,
    embedded_with text,
    primary key (workspace_id, kind)
);
call isolate('search_shelves');

create table search_documents (
    workspace_id uuid not null default current_workspace(),
    kind text not null,
    id uuid not null,
    number integer not null,
    block integer not null,
    passages integer not null,
    words bigint not null,
    embedded integer not null default 0,
    primary key (workspace_id, kind, id),
    unique (number, kind, workspace_id),
    foreign key (workspace_id, kind) references search_shelves on delete cascade
);
create index on search_documents (block, kind, workspace_id);
create index on search_documents (workspace_id) where embedded < passages;
call isolate('search_documents');

-- `entries` packs eight bytes for each passage that holds the term; afterwit.search.postings has the layout.
-- The free space lets an append stay on its page, and so leave the indexes alone.
create table search_postings (
    workspace_id uuid not null default current_workspace(),
    kind text not null,
    term text collate "C" not null,
    block integer not null,
    entries bytea storage external not null,
    primary key (workspace_id, kind, term, block)
) with (fillfactor = 70);
alter table search_postings alter entries set statistics 0;  -- Costly to gather, and no query can use them.
create index on search_postings (block, workspace_id);
call isolate('search_postings');

-- In place of a foreign key, which would be checked for each new term of each upload.
create function clear_shelf() returns trigger language plpgsql as $$
begin
    delete from search_postings where workspace_id = old.workspace_id and kind = old.kind;
    return old;
end $$;
create trigger clear before delete on search_shelves for each row execute function clear_shelf();

create table search_vectors (
    workspace_id uuid not null default current_workspace(),
    kind text not null,
    id uuid not null,
    position integer not null,
    number integer not null,
    model text not null,
    embedding vector not null,
    primary key (workspace_id, kind, id, position),
    foreign key (workspace_id, kind, id) references search_documents on delete cascade
);
-- HNSW needs a fixed width. The signs of the first 512 components, padded, give one for every model.
create index on search_vectors using hnsw ((binary_quantize(embedding)::bit(512)) bit_hamming_ops);
call isolate('search_vectors');

-- HNSW filters after its scan, so it must be told to go on until enough rows pass.
create function scan_vectors_until_filled() returns void language sql as $$
    select set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', '200', true)
$$;

-- Takes some documents' entries out of one block. A plan made while the table was small must not scan all of it.
create function strip_postings(workspace uuid, of_kind text, of_block integer, numbers bytea[]) returns void
language plpgsql set enable_seqscan = off as $$
declare
    posting record;
begin
    for posting in
        select place, kept from (
            -- The concatenation fetches a long row from TOAST once, not once for each entry.
            select ctid as place, entries || ''::bytea as whole from search_postings
            where workspace_id = workspace and kind = of_kind and block = of_block
                and (cardinality(numbers) > 1 or position(numbers[1] in entries) > 0)
            offset 0
        ) candidate, lateral (
            select string_agg(substr(whole, start, 8), ''::bytea) as kept from generate_series(1, length(whole), 8) start
            where substr(whole, start, 4) not in (select unnest(numbers))
        ) stripped
        where kept is distinct from whole
    loop
        if posting.kept is null then
            delete from search_postings where ctid = posting.place;
        else
            update search_postings set entries = posting.kept where ctid = posting.place;
        end if;
    end loop;
end $$;

-- Names the workspace itself, because a cascade may run it as the tables' owner, past row-level security.
create function unindex(workspace uuid, of_kind text, ids uuid[]) returns void language plpgsql as $$
declare
    gone record;
begin
    perform from search_shelves where workspace_id = workspace and kind = of_kind for no key update;
    for gone in
        with deleted as (
            delete from search_documents where workspace_id = workspace and kind = of_kind and id = any(ids) returning *
        )
        select block, array_agg(int4send(number)) numbers, sum(passages) passages, sum(words) words
        from deleted group by block
    loop
        update search_shelves set passages = passages - gone.passages, words = words - gone.words
        where workspace_id = workspace and kind = of_kind;
        if exists (
            select from search_documents where workspace_id = workspace and kind = of_kind and block = gone.block
        ) then
            perform strip_postings(workspace, of_kind, gone.block, gone.numbers);
        else
            delete from search_postings where workspace_id = workspace and kind = of_kind and block = gone.block;
        end if;
    end loop;
end $$;

create function unindex_deleted() returns trigger language plpgsql as $$
begin
    -- A workspace that is itself being deleted takes its whole index with it.
    perform unindex(workspace_id, tg_argv[0], array_agg(id))
    from deleted where workspace_id in (select id from workspaces) group by workspace_id;
    return null;
end $$;

-- Makes a table's rows the documents of a kind. `passages` selects their id, position, text, audience and withheld.
-- The audience is the one member who may read them, or null, and no request to an embedding model mixes two.
-- What is withheld is not sent to that model at all.
create procedure searchable_in_passages(documents regclass, kind text, passages text) language plpgsql as $$
begin
    execute format('create view %I with (security_invoker) as %s', kind || '_passages', passages);
    execute format('grant select on %I to afterwit_app', kind || '_passages');
    execute format(
        'create trigger unindex after delete on %s referencing old table as deleted '
        'for each statement execute function unindex_deleted(%L)', documents, kind
    );
end $$;

-- The same for rows of one passage each. Where the expression is null, the row is not indexed.
create procedure searchable(
    documents regclass, kind text, expression text, audience text default 'null::uuid', withheld text default 'false'
) language plpgsql as $$
begin
    call searchable_in_passages(documents, kind, format(
        'select id, 0 as position, %1$s as text, %3$s as audience, %4$s as withheld from %2$s where (%1$s) is not null',
        expression, documents, audience, withheld
    ));
end $$;

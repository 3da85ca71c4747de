-- Belongs to the installation, not to a workspace.
create table schedule_ticks (
    function text primary key,
    last_at timestamptz not null default now()
);
grant select, insert, update on schedule_ticks to afterwit_app;

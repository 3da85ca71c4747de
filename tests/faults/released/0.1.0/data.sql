SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET SESSION AUTHORIZATION DEFAULT;
ALTER TABLE public.workspaces DISABLE TRIGGER ALL;
COPY public.workspaces (id, name, suspended, requests_per_minute, settings, hash_key, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	Example Ltd	f	1000000	{"keep_values": true, "min_density": 0.0, "member_requests_per_minute": 1000000}	\\x6fee63326143269e3841555d1fc53c30b6dd0ae2f0f3630a0ec76be7ef767f52	2026-12-26 07:34:46.272521+00
\.
ALTER TABLE public.workspaces ENABLE TRIGGER ALL;
ALTER TABLE public.members DISABLE TRIGGER ALL;
COPY public.members (workspace_id, id, email, role, learning, opted_out, memory_access, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	475c6ae4-0a2a-4901-bd00-b279c6275e07	admin@example.com	admin	inherit	f	\N	2026-12-26 07:34:46.273704+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	920c977e-3592-4e12-835c-336d4926964c	editor1@example.com	editor	inherit	f	\N	2026-12-26 07:34:46.326329+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	viewer2@example.com	viewer	inherit	f	contribute	2026-12-26 07:34:46.334823+00
\.
ALTER TABLE public.members ENABLE TRIGGER ALL;
ALTER TABLE public.api_keys DISABLE TRIGGER ALL;
COPY public.api_keys (workspace_id, id, member_id, name, prefix, digest, seen_by_others, created_at, last_used_at, revoked_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	41e1d963-0809-4f14-b3bc-72de85faa129	475c6ae4-0a2a-4901-bd00-b279c6275e07	First key	awk_91948f	\\x2fdcce5a4d8f3fd07a6b81cf33f044bb8e38227a226ce95140f0a7daddb0c467	t	2026-12-26 07:34:46.276896+00	2026-12-26 07:34:46.284562+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	83ca13bc-2d84-4c10-8aab-2206eafda7d5	920c977e-3592-4e12-835c-336d4926964c	First key	awk_2d3f88	\\x41e36d04391543595ea1cbac769a189002fd5f7d61cf40ed9b529ec4267ad989	t	2026-12-26 07:34:46.327497+00	\N	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	05df71c8-2277-4911-a67d-c84eeedbdb3b	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	First key	awk_610a72	\\x4dfed5f439a04f7d7130758bf62b30eeabdf9ec07b5f4fb1660b0463f6ee8e98	t	2026-12-26 07:34:46.336684+00	2026-12-26 07:34:46.44883+00	\N
\.
ALTER TABLE public.api_keys ENABLE TRIGGER ALL;
ALTER TABLE public.audit_log DISABLE TRIGGER ALL;
COPY public.audit_log (workspace_id, id, actor, action, target_id, detail, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	8209ba80-d304-4007-b560-c88a9c37b9eb	operator	workspace.created	2df47f48-5907-4b51-87a0-ae6f7b54d200	{"name": "Example Ltd", "admin_email": "admin@example.com", "requests_per_minute": 1000000}	2026-12-26 07:34:46.279343+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	07d7262a-3dea-489b-b61c-49df8dc57343	admin@example.com	settings.updated	2df47f48-5907-4b51-87a0-ae6f7b54d200	{"keep_values": true, "min_density": 0.0, "member_requests_per_minute": 1000000}	2026-12-26 07:34:46.293545+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	9ef0b933-390a-4a17-a252-4e47a6c75aa7	admin@example.com	webhook.set	\N	{"host": "127.0.0.1"}	2026-12-26 07:34:46.307749+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	7ca4f1c4-c20a-4613-a1ca-99f7db001fc8	admin@example.com	role.created	031507e0-fbfa-4bdc-8551-6b5cb3223fda	{"name": "Accounts"}	2026-12-26 07:34:46.318824+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	1cc99a5d-8cf0-45d8-babf-5e1c0878b781	admin@example.com	member.added	920c977e-3592-4e12-835c-336d4926964c	{"role": "editor", "email": "editor1@example.com"}	2026-12-26 07:34:46.328611+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	d87b28ae-91db-433c-82af-9b9d7665246f	admin@example.com	member.added	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	{"role": "viewer", "email": "viewer2@example.com", "role_ids": ["031507e0-fbfa-4bdc-8551-6b5cb3223fda"], "memory_access": "contribute"}	2026-12-26 07:34:46.338058+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	bb924664-082c-4a9d-bb94-a9a27e48ea5f	admin@example.com	connector.created	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	{"kind": "mcp", "name": "Shop"}	2026-12-26 07:34:46.383174+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	c979bcfa-aaaa-457b-915c-f0ac9956e5e1	admin@example.com	server.created	2dd99c26-60ec-4c10-91be-da12951c2e1b	{"name": "Main", "connector_ids": ["a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8"]}	2026-12-26 07:34:46.417973+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	c9ea76b9-19ce-414f-a4d7-c179566940a2	admin@example.com	connector.created	f61687ec-81ab-4b3b-89db-f7213e787d18	{"kind": "openapi", "name": "Billing"}	2026-12-26 07:34:46.428362+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	2d497a1c-34af-4667-a33e-990def0d2fe4	viewer2@example.com	member_credential.set	f61687ec-81ab-4b3b-89db-f7213e787d18	{}	2026-12-26 07:34:46.457394+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	d1b6e6da-1518-46b9-8bda-625cc52348a4	admin@example.com	folder.created	78990adb-d946-43f6-9a31-4d987c7a693c	{"roles": ["editor", "Accounts"]}	2026-12-26 07:34:46.468236+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	db14296f-fd3c-4452-afb6-5cb636e351de	admin@example.com	folder.created	989b2d18-87cd-4407-978a-d823abc8dbf4	{"roles": null}	2026-12-26 07:34:46.479476+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	dbfdd14e-3f9a-4bbb-ab6f-f722bdba9bb5	admin@example.com	run.requested	64c7b40d-3456-4ee0-86ea-172b1551185a	{"kind": "mine_lessons"}	2026-12-26 07:34:46.610488+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	ecaa2b50-1125-40bf-ac8d-551ef1e12eee	admin@example.com	skill.applied	9b63ac27-a9e9-4fd9-8570-eb9c90178105	{}	2026-12-26 07:34:46.815119+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	6368ed5a-247b-4947-b0be-c310e6a41ef8	admin@example.com	skill.guarded	9b63ac27-a9e9-4fd9-8570-eb9c90178105	{}	2026-12-26 07:34:46.827721+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	b9d7f776-3398-49c9-a9dd-5b617e2cc02e	admin@example.com	skill.created	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	{}	2026-12-26 07:34:46.854662+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	30fa89af-6e54-4427-bab9-4c0ce46652bd	admin@example.com	skill.edited	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	{"fields": ["instruction"]}	2026-12-26 07:34:46.874198+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	c3893c55-b65e-4b2d-9cd4-ec38a7f93bc9	admin@example.com	skill.created	ddf1091f-63df-4ac9-844e-8b826f1dec6b	{}	2026-12-26 07:34:46.884242+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	35b501e1-1b7c-4483-a3fc-21f2eb1f52d0	admin@example.com	skill.created	f8704702-1c5b-4757-98e8-3491eab0d1e2	{}	2026-12-26 07:34:46.893022+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	39e3470c-7cb0-4392-b2c2-5aa590523823	admin@example.com	skill.created	4582813d-b5e0-4a0c-862b-c11d9c257a9d	{}	2026-12-26 07:34:46.903109+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	360af7b4-9696-4b40-81fc-06c28144f836	admin@example.com	skill.created	18a45f0f-857e-4fc7-a80b-77b093e1f441	{}	2026-12-26 07:34:46.916404+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	ffe168fb-72d6-4861-a6a4-8eef45100108	admin@example.com	run.requested	dcf14465-e79f-4c64-9d63-b382e7f5ef6b	{"kind": "merge_skills"}	2026-12-26 07:34:46.92827+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	775de9a3-14c7-427e-befb-a9a56a06b165	admin@example.com	skill.applied	315dc818-535b-4ccb-a6cd-d2209d3a0049	{}	2026-12-26 07:34:47.046597+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	d1534bf3-2783-4072-ad9b-c7e2356fb9e4	admin@example.com	memory.created	69dce0c0-5747-40ac-814c-efa23cd59863	{}	2026-12-26 07:34:47.277512+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	096bc5a5-2673-4fe7-9ae7-64c0c1539996	admin@example.com	category.created	parcels	{}	2026-12-26 07:34:47.319917+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	f80b04f9-e5aa-44e5-ac37-f203614ac599	admin@example.com	run.requested	48bb6e31-9392-4d9c-a70b-882380854ab4	{"kind": "distil_sessions"}	2026-12-26 07:34:47.41248+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	3ca5f3cd-6bc2-492b-b998-94d41b4e5860	admin@example.com	document.related	dcfca2fe-7546-4cba-a775-160f9529eef3	{}	2026-12-26 07:34:47.803751+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	6ce2854c-6fb4-48f3-b3d3-82ea31f1bbc1	admin@example.com	run.requested	59746033-edfc-4f03-bc2f-8f9486ac6ee9	{"kind": "distil_sessions"}	2026-12-26 07:34:47.82571+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	b704afc7-45c1-4d11-9661-873462364818	admin@example.com	entity.declared	sla	{}	2026-12-26 07:34:47.965116+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	80f01df4-e6c4-47e9-8ab9-2d7863d49ee6	admin@example.com	entity.declared	service-level-agreement	{}	2026-12-26 07:34:47.977175+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	dc970592-9b29-416c-9fea-7edea3aaabcd	admin@example.com	run.requested	1df04951-51d2-4e3c-b74b-02b21d00a99c	{"kind": "rebuild_graph"}	2026-12-26 07:34:47.990608+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	e6c98c03-8449-4f03-b6bf-fc5d624337d1	admin@example.com	run.requested	6af60414-f297-450c-8932-83968aa5e767	{"kind": "embed"}	2026-12-26 07:34:48.145981+00
\.
ALTER TABLE public.audit_log ENABLE TRIGGER ALL;
ALTER TABLE public.call_sessions DISABLE TRIGGER ALL;
COPY public.call_sessions (workspace_id, member_id, id, last_at, succeeded) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	7037d15a-aab3-4824-913d-3b219bdd2a37	2026-12-26 07:34:46.838711+00	{ship}
\.
ALTER TABLE public.call_sessions ENABLE TRIGGER ALL;
ALTER TABLE public.calls DISABLE TRIGGER ALL;
COPY public.calls (workspace_id, id, created_at, member_id, server_id, connector_id, tool_id, tool_name, outcome, error_code, duration_ms, session_id, imported_member, learnable, intent, shape, earlier, kept_values, identifiers) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	0e93f16a-4743-4a9c-8e37-bd01eaa3aadb	2026-12-26 07:34:46.489841+00	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	4499f82c-5742-4635-9d60-188d3977e185	ship	failed	INVALID_INPUT	74	7037d15a-aab3-4824-913d-3b219bdd2a37	\N	t	\N	{"paths": {"": [{"keys": ["country"], "size": 1, "type": "object"}], "country": [{"mask": "AAA", "type": "string"}]}, "version": 1}	{}	{"country": ["FRA"]}	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	3fa291fa-d927-4d4b-9e43-521dd7775c21	2026-12-26 07:34:46.57613+00	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	4499f82c-5742-4635-9d60-188d3977e185	ship	ok	\N	2	7037d15a-aab3-4824-913d-3b219bdd2a37	\N	t	\N	{"paths": {"": [{"keys": ["country"], "size": 1, "type": "object"}], "country": [{"mask": "AA", "type": "string"}]}, "version": 1}	{}	{"country": ["FR"]}	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	44805ab0-cd6a-4803-8056-998259befb3c	2026-12-26 07:34:46.588346+00	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	4499f82c-5742-4635-9d60-188d3977e185	ship	failed	INVALID_INPUT	2	7037d15a-aab3-4824-913d-3b219bdd2a37	\N	t	\N	{"paths": {"": [{"keys": ["country"], "size": 1, "type": "object"}], "country": [{"mask": "AAA", "type": "string"}]}, "version": 1}	{ship}	{"country": ["DEU"]}	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	d8dcc182-017f-493d-ae13-3bcaaecd1c15	2026-12-26 07:34:46.599912+00	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	4499f82c-5742-4635-9d60-188d3977e185	ship	ok	\N	2	7037d15a-aab3-4824-913d-3b219bdd2a37	\N	t	\N	{"paths": {"": [{"keys": ["country"], "size": 1, "type": "object"}], "country": [{"mask": "AA", "type": "string"}]}, "version": 1}	{ship}	{"country": ["DE"]}	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	3ada9ec6-2438-4cec-bb0c-ace91273bd9a	2026-12-26 07:34:46.838299+00	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	4499f82c-5742-4635-9d60-188d3977e185	ship	blocked	\N	0	7037d15a-aab3-4824-913d-3b219bdd2a37	\N	t	\N	{"paths": {"": [{"keys": ["country"], "size": 1, "type": "object"}], "country": [{"mask": "AAA", "type": "string"}]}, "version": 1}	{ship}	{"country": ["ITA"]}	\N
\.
ALTER TABLE public.calls ENABLE TRIGGER ALL;
ALTER TABLE public.categories DISABLE TRIGGER ALL;
COPY public.categories (workspace_id, id, name, parent) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	parcels	Parcels	\N
\.
ALTER TABLE public.categories ENABLE TRIGGER ALL;
ALTER TABLE public.connectors DISABLE TRIGGER ALL;
COPY public.connectors (workspace_id, id, name, kind, url, spec_url, sealed_query, sealed_spec_query, sealed_credential, member_credentials, tool_prefix, refuse_invalid, failure_rule, auto_refresh, skipped, refreshed_at, refresh_error, refresh_due_at, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	Shop	mcp	http://127.0.0.1:35383/mcp	\N	\N	\N	\\x01328516b0eecb10666f4f59f85836fb243c38e3fd47d686e31de6934b4edc9183f036c7597fd27881a5c043560742dccec603f19e88836def470bb89037c09a1492c9d20389d93c0595ba07af87658a140c66	optional	\N	f	{"fields": [], "values": {}, "prefixes": [], "use_default": true}	t	[]	2026-12-26 07:34:46.380191+00	\N	2026-12-27 07:34:46.383341+00	2026-12-26 07:34:46.382031+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	f61687ec-81ab-4b3b-89db-f7213e787d18	Billing	openapi	http://127.0.0.1:38105	\N	\N	\N	\N	optional	\N	f	{"fields": [], "values": {}, "prefixes": [], "use_default": true}	t	[]	2026-12-26 07:34:46.426647+00	\N	\N	2026-12-26 07:34:46.42786+00
\.
ALTER TABLE public.connectors ENABLE TRIGGER ALL;
ALTER TABLE public.sessions DISABLE TRIGGER ALL;
COPY public.sessions (workspace_id, id, client_id, client_digest, member_id, owner_id, scope, project, agent, category, message_count, signals, density, started_at, ended_at, forgotten_at, created_at, updated_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	old	\\xcba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4	475c6ae4-0a2a-4901-bd00-b279c6275e07	\N	workspace	ledger	\N	\N	4	{"errors": 0, "decisions": 1, "characters": 316, "tool_calls": 0, "file_writes": 0, "git_operations": 0}	0.3222	2026-01-10 09:00:00+00	2026-01-10 09:00:00+00	\N	2026-12-26 07:34:47.329243+00	2026-12-26 07:34:47.334135+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	new	\\x11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437	475c6ae4-0a2a-4901-bd00-b279c6275e07	\N	workspace	ledger	\N	\N	2	{"errors": 0, "decisions": 1, "characters": 161, "tool_calls": 0, "file_writes": 0, "git_operations": 0}	0.2818	2026-06-10 09:00:00+00	2026-06-10 09:00:00+00	\N	2026-12-26 07:34:47.347553+00	2026-12-26 07:34:47.350399+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	crash	\\xcdb2e0d0f873ce5326e87cf7dec48de8da3043cfc950a7eba05a059150e873f5	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	personal	\N	\N	\N	2	{"errors": 1, "decisions": 1, "characters": 157, "tool_calls": 0, "file_writes": 0, "git_operations": 0}	0.3623	2026-02-01 09:00:00+00	2026-02-01 09:00:00+00	\N	2026-12-26 07:34:47.364108+00	2026-12-26 07:34:47.368316+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	de6ec594-c49a-4172-a743-70d641fbc984	hidden	\\xe564b4081d7a9ea4b00dada53bdae70c99b87b6fce869f0c3dd4d2bfa1e53e1c	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	personal	\N	\N	\N	2	{"errors": 0, "decisions": 0, "characters": 132, "tool_calls": 0, "file_writes": 0, "git_operations": 0}	0.0495	2026-12-26 07:34:47.382746+00	2026-12-26 07:34:47.382746+00	2026-12-26 07:34:47.708578+00	2026-12-26 07:34:47.380963+00	2026-12-26 07:34:47.383162+00
\.
ALTER TABLE public.sessions ENABLE TRIGGER ALL;
ALTER TABLE public.units DISABLE TRIGGER ALL;
COPY public.units (workspace_id, id, owner_id, session_id, first_position, last_position, project, agent, author, origin_session, category, topic, text, relevance, tier, source, digest, hidden, retrievals, superseded_by, occurred_at, restored_at, revised_at, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	dcfca2fe-7546-4cba-a775-160f9529eef3	\N	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	0	1	ledger	\N	\N	\N	decision/technical	Move from SQS to Kafka	# Move from SQS to Kafka\n\n## Decided\n\n- We decided to move from SQS to Kafka, since retention there can be unlimited.\n\n## From the session\n\n**User:** Auditors want to replay a year of ledger events, and SQS keeps them for a fortnight.\n\n**Assistant:** We decided to move from SQS to Kafka, since retention there can be unlimited.	9	canonical	deterministic	1231d5758fa0b489b4da2c233b234472a6b7253351acc1eaa9004e9a839efe48	f	0	\N	2026-06-10 09:00:00+00	\N	2026-12-26 07:34:47.653186+00	2026-12-26 07:34:47.549773+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	38974e45-fa5f-4190-8c59-1bbc962d281e	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	0	1	\N	\N	\N	\N	bug/fix	The login page crashes on Safari with a blank screen	# The login page crashes on Safari with a blank screen\n\n## Cause and fix\n\n- The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse.\n\n## From the session\n\n**User:** The login page crashes on Safari with a blank screen.\n\n**Assistant:** The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse. I split it in two.	8	canonical	deterministic	fd6229006df4cb06f8bf02c3a6e33921e7bcbced03c4090ec8c152fd5df8da71	f	0	\N	2026-02-01 09:00:00+00	\N	2026-12-26 07:34:47.66026+00	2026-12-26 07:34:47.574783+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	3ddfb4ef-8cc4-4cf3-8eba-79bbb8591e67	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	de6ec594-c49a-4172-a743-70d641fbc984	0	1	\N	\N	\N	\N	topic/explanation	How do sourdough starters stay alive?	**User:** How do sourdough starters stay alive?\n\n**Assistant:** A sourdough starter is a culture of yeast and bacteria. Feed the starter flour and water daily.	1	segmented	deterministic	\N	t	0	\N	2026-12-26 07:34:47.379913+00	\N	2026-12-26 07:34:47.592259+00	2026-12-26 07:34:47.609955+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	3c3b05db-fa07-4c19-b20e-f80558a52105	\N	0493d091-2e37-46b2-ac6b-310f419a6344	0	3	ledger	\N	\N	\N	decision/technical	Use SQS for invoice exports	> **Archived.** Superseded by “Move from SQS to Kafka” (dcfca2fe-7546-4cba-a775-160f9529eef3).\n\n# Use SQS for invoice exports\n\n## Decided\n\n- We decided to use SQS for invoice exports because nobody wants to operate brokers.\n\n## From the session\n\n**User:** We need a queue for the invoice exports. Should we use SQS or Kafka?\n\n**Assistant:** Kafka needs a cluster that someone must run. SQS is managed, and invoice exports do not need ordering.\n\n**User:** We decided to use SQS for invoice exports because nobody wants to operate brokers.\n\n**Assistant:** Understood. The visibility timeout goes into `exports_stack.py`.	9	archived	deterministic	9bcd990bfc33cbd8b5b48b992ec3c46b31187a39f6c3c1b81956e77fb3c78ff7	f	0	dcfca2fe-7546-4cba-a775-160f9529eef3	2026-01-10 09:00:00+00	\N	2026-12-26 07:34:47.862038+00	2026-12-26 07:34:47.507567+00
\.
ALTER TABLE public.units ENABLE TRIGGER ALL;
ALTER TABLE public.document_proposals DISABLE TRIGGER ALL;
COPY public.document_proposals (workspace_id, id, kind, status, unit_id, digest, document, replaced, offered_id, proposer_id, decided_at, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	cc570a0e-3c00-4311-8310-6d0153dbf1da	offer	pending	25e80415-fe00-5a66-9056-13ffbe83a02a	a48e1e9f8526b902b8ca08f85eb7ed375da8c8867f170e1940885b3ed2e65890	{"id": "25e80415-fe00-5a66-9056-13ffbe83a02a", "text": "# The login page crashes on Safari with a blank screen\\n\\n## Cause and fix\\n\\n- The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse.\\n\\n## From the session\\n\\n**User:** The login page crashes on Safari with a blank screen.\\n\\n**Assistant:** The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse. I split it in two.", "agent": null, "topic": "The login page crashes on Safari with a blank screen", "author": null, "banner": null, "project": null, "category": "bug/fix", "entities": [{"label": "blank screen", "aliases": [], "entity_type": "concept"}, {"label": "login page", "aliases": [], "entity_type": "concept"}, {"label": "Safari", "aliases": [], "entity_type": "name"}, {"label": "validators.ts", "aliases": [], "entity_type": "file"}], "relations": {}, "relevance": 8.0, "shared_at": "2026-12-26T07:34:47.660260Z", "session_id": null, "occurred_at": "2026-02-01T09:00:00Z", "superseded_by": null, "custom_category": null}	\N	38974e45-fa5f-4190-8c59-1bbc962d281e	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	\N	2026-12-26 07:34:47.948875+00
\.
ALTER TABLE public.document_proposals ENABLE TRIGGER ALL;
ALTER TABLE public.due_work DISABLE TRIGGER ALL;
COPY public.due_work (workspace_id, kind, due_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	mine_lessons	2026-12-26 07:34:46.291265+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	distil_sessions	2026-12-26 07:34:46.291265+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	refresh_connectors	2026-12-27 07:34:46.383341+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	rebuild_graph	2026-12-26 07:34:46.380191+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	embed	2026-12-26 07:34:46.380191+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	expire_calls	2027-03-26 07:34:46.489841+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	send_webhooks	2026-12-26 07:34:46.661488+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	merge_skills	2026-12-26 07:34:46.810307+00
\.
ALTER TABLE public.due_work ENABLE TRIGGER ALL;
ALTER TABLE public.edges DISABLE TRIGGER ALL;
COPY public.edges (workspace_id, id, created_at, subject_type, subject_id, subject_origin, predicate, object_type, object_id, object_origin, argument, source, confidence, rejected) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	e12570e5-4fa8-451f-8194-36e32a4c157c	2026-12-26 07:34:46.380191+00	tool	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	accepts	entity	order	order	order_id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	42c90a93-bb75-4c9e-a33e-d1dec4e8ec26	2026-12-26 07:34:46.380191+00	tool	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	returns	entity	track	track		schema	0.8	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	eb529afe-7e64-48f8-a2c8-e8f795745da5	2026-12-26 07:34:46.380191+00	tool	4499f82c-5742-4635-9d60-188d3977e185	4499f82c-5742-4635-9d60-188d3977e185	returns	entity	ship	ship		schema	0.8	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	89479cdb-545d-4358-89ef-f1902fc5c604	2026-12-26 07:34:46.380191+00	tool	c6326750-5cd8-4294-9543-654138747f01	c6326750-5cd8-4294-9543-654138747f01	returns	entity	order	order		schema	0.8	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	e49b5a1b-1fd1-4ce8-9455-98152662f020	2026-12-26 07:34:46.380191+00	tool	c6326750-5cd8-4294-9543-654138747f01	c6326750-5cd8-4294-9543-654138747f01	feeds	tool	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	order_id	schema	0.6	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	35d732a1-81e7-4f02-8b7e-69f4474d2bb4	2026-12-26 07:34:46.426647+00	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	returns	entity	customer-invoice	customer-invoice		schema	0.8	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	e2c1a46a-2901-4f6e-8bbd-8fb3afd8f99b	2026-12-26 07:34:46.426647+00	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	0f224847-7724-4abf-b79c-ace6ce82e3f6	returns	entity	customer	customer		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	b8cb65fc-905a-4c36-be6f-2137634ffb4d	2026-12-26 07:34:46.426647+00	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	0f224847-7724-4abf-b79c-ace6ce82e3f6	requires	entity	customer	customer	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	2ee3480e-dafd-46fe-a113-10fa9a05309c	2026-12-26 07:34:46.426647+00	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	1d40f86e-f94c-4b81-8e2f-65d2c382b956	feeds	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	0f224847-7724-4abf-b79c-ace6ce82e3f6	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	af02c799-9d21-46c6-ab6b-cc93a2c730d4	2026-12-26 07:34:46.426647+00	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	ba8169b5-9495-4556-90f1-c9e19c69cec1	feeds	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	0f224847-7724-4abf-b79c-ace6ce82e3f6	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	48ebe36b-bb96-4665-9c33-6dc39c14dbe4	2026-12-26 07:34:46.426647+00	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	bebf8807-ba7a-4d28-a78c-72bbf70156d3	actsOn	entity	customer	customer		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	441dad9f-b4ac-4522-8e4c-852a12fe1658	2026-12-26 07:34:46.426647+00	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	bebf8807-ba7a-4d28-a78c-72bbf70156d3	requires	entity	customer	customer	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	f091ea8b-cc30-44b0-b044-84e9c01891ec	2026-12-26 07:34:46.426647+00	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	1d40f86e-f94c-4b81-8e2f-65d2c382b956	feeds	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	bebf8807-ba7a-4d28-a78c-72bbf70156d3	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	161236f3-3ccf-46a2-98a1-4d8053e030c2	2026-12-26 07:34:46.426647+00	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	ba8169b5-9495-4556-90f1-c9e19c69cec1	feeds	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	bebf8807-ba7a-4d28-a78c-72bbf70156d3	id	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	9662b0a4-5523-4002-9843-9a2d724b559f	2026-12-26 07:34:46.426647+00	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	ba8169b5-9495-4556-90f1-c9e19c69cec1	returns	entity	customer	customer		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	d964b134-c0f6-46ba-bda5-d85ce699c4e8	2026-12-26 07:34:46.426647+00	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	1d40f86e-f94c-4b81-8e2f-65d2c382b956	returns	entity	customer	customer		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	900194b4-a6d2-43ef-a9a9-58a12f2eef29	2026-12-26 07:34:46.426647+00	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	returns	entity	invoice	invoice		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	3aac2658-e8a5-48ef-ac7a-f7c4ececd41f	2026-12-26 07:34:46.426647+00	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	requires	entity	customer	customer	customerId	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	b7c1f835-1c34-483f-940c-3882de39f362	2026-12-26 07:34:46.426647+00	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	1d40f86e-f94c-4b81-8e2f-65d2c382b956	feeds	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	customerId	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	cd8af94c-af1d-4e19-85c4-2459a83b8aa2	2026-12-26 07:34:46.426647+00	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	ba8169b5-9495-4556-90f1-c9e19c69cec1	feeds	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	customerId	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	08a5dcf0-4311-42c9-9989-e7b5d71126c1	2026-12-26 07:34:46.426647+00	tool	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	returns	entity	payment	payment		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	29d26945-c125-49b4-a00a-d6166e66ab44	2026-12-26 07:34:46.426647+00	tool	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	requires	entity	invoice	invoice	invoice_number	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	e4b0612d-31c8-4b6f-81d0-b5ee1f4e9609	2026-12-26 07:34:46.426647+00	tool	5fe60116-3993-4c79-8fed-83391b9d0099	5fe60116-3993-4c79-8fed-83391b9d0099	feeds	tool	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	invoice_number	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	eba57792-5277-496f-ba57-7edded85e5a8	2026-12-26 07:34:46.426647+00	tool	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	returns	entity	export	export		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	a806d13d-cc73-48eb-b34e-bfce63151687	2026-12-26 07:34:46.426647+00	tool	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	returns	entity	export	export		schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	fadc2da5-a3cd-4131-9c72-0359ddb72ecb	2026-12-26 07:34:46.426647+00	tool	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	requires	entity	export	export	exportId	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	e53e17a7-1602-4713-a7f5-965d9e98d9bc	2026-12-26 07:34:46.426647+00	tool	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	feeds	tool	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	exportId	schema	0.9	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	c1bf207d-7824-43f7-92df-9e3b54f82963	2026-12-26 07:34:47.109511+00	memory	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	about	entity	depot	depot		memory	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	50d2ecf9-8981-4397-82e1-0707539ed160	2026-12-26 07:34:47.109511+00	memory	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	about	entity	bicycle	bicycle		memory	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	cfae02a8-3c4a-41f0-a6cd-6f30964b5658	2026-12-26 07:34:47.263018+00	memory	69dce0c0-5747-40ac-814c-efa23cd59863	69dce0c0-5747-40ac-814c-efa23cd59863	about	entity	invoice	invoice		memory	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	d56913d2-f2e8-4647-b54b-a6fe7c4071e5	2026-12-26 07:34:47.290829+00	memory	e0f10142-dc02-479a-823a-4814d2c18e63	e0f10142-dc02-479a-823a-4814d2c18e63	about	entity	invoice	invoice		memory	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	aed5dd1b-58fe-437a-b539-989f49c4609b	2026-12-26 07:34:47.498012+00	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105	mentions	entity	operate-broker	operate-broker		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	b0dd1bdb-d8aa-4687-944c-71e8f208357a	2026-12-26 07:34:47.498012+00	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105	mentions	entity	exports-stack-py	exports-stack-py		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	51ed49f7-cfe8-4aaa-88d5-bd72dcbc29d0	2026-12-26 07:34:47.498012+00	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105	mentions	entity	kafka	kafka		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	392be2bf-e678-4a28-aa9a-6d796bfc2afb	2026-12-26 07:34:47.498012+00	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105	mentions	entity	invoice-export	invoice-export		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	a011a249-44af-4428-8589-d432cc794270	2026-12-26 07:34:47.498012+00	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105	mentions	entity	sqs	sqs		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	378fbf64-fe2d-4153-b9b6-40e0c21bcc40	2026-12-26 07:34:47.527948+00	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	dcfca2fe-7546-4cba-a775-160f9529eef3	mentions	entity	sqs	sqs		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	c9a8ff94-1bc0-4428-93fc-e82f10498c26	2026-12-26 07:34:47.527948+00	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	dcfca2fe-7546-4cba-a775-160f9529eef3	mentions	entity	kafka	kafka		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	2060ece8-7655-42e0-921a-eaa2f5dd7c22	2026-12-26 07:34:47.527948+00	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	dcfca2fe-7546-4cba-a775-160f9529eef3	mentions	entity	ledger-event	ledger-event		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	c0d7948a-27d7-4cc7-8534-c775e9c4547c	2026-12-26 07:34:47.565883+00	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	38974e45-fa5f-4190-8c59-1bbc962d281e	mentions	entity	blank-screen	blank-screen		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	e9ce5e54-8f05-4ddb-9bde-f79370fa4663	2026-12-26 07:34:47.565883+00	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	38974e45-fa5f-4190-8c59-1bbc962d281e	mentions	entity	login-page	login-page		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	0f89d8b5-4184-40bf-96c0-14745cf6a1a7	2026-12-26 07:34:47.565883+00	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	38974e45-fa5f-4190-8c59-1bbc962d281e	mentions	entity	validators-ts	validators-ts		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	43c92dd8-258a-4a69-a6fd-6852ec7ab492	2026-12-26 07:34:47.565883+00	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	38974e45-fa5f-4190-8c59-1bbc962d281e	mentions	entity	safari	safari		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	71a6b70b-0459-4db0-9cac-65978c8b43e0	2026-12-26 07:34:47.592259+00	unit	3ddfb4ef-8cc4-4cf3-8eba-79bbb8591e67	3ddfb4ef-8cc4-4cf3-8eba-79bbb8591e67	mentions	entity	sourdough-starter	sourdough-starter		segmenter	1	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	c6b677ed-bcad-48c0-9e9c-09461517867c	2026-12-26 07:34:47.795398+00	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	dcfca2fe-7546-4cba-a775-160f9529eef3	supersedes	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	3c3b05db-fa07-4c19-b20e-f80558a52105		admin	1	f
\.
ALTER TABLE public.edges ENABLE TRIGGER ALL;
ALTER TABLE public.entities DISABLE TRIGGER ALL;
COPY public.entities (workspace_id, id, label, label_owner_id, type, merged_into, canonical_id, declared, curated) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	track	track	\N	resource	\N	track	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	ship	ship	\N	resource	\N	ship	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	order	order	\N	resource	\N	order	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	payment	payment	\N	resource	\N	payment	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	invoice	invoice	\N	resource	\N	invoice	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	export	export	\N	resource	\N	export	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	customer-invoice	customer invoice	\N	resource	\N	customer-invoice	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	customer	customer	\N	resource	\N	customer	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	bicycle	Bicycle	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	concept	\N	bicycle	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	depot	Depot	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	concept	\N	depot	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	operate-broker	operate brokers	\N	concept	\N	operate-broker	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	exports-stack-py	exports_stack.py	\N	file	\N	exports-stack-py	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	kafka	Kafka	\N	name	\N	kafka	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	invoice-export	invoice exports	\N	concept	\N	invoice-export	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	sqs	SQS	\N	name	\N	sqs	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	ledger-event	ledger events	\N	concept	\N	ledger-event	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	blank-screen	blank screen	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	concept	\N	blank-screen	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	login-page	login page	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	concept	\N	login-page	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	validators-ts	validators.ts	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	file	\N	validators-ts	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	safari	Safari	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	name	\N	safari	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	sourdough-starter	sourdough starters	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	concept	\N	sourdough-starter	f	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	sla	SLA	\N	concept	\N	sla	t	f
2df47f48-5907-4b51-87a0-ae6f7b54d200	service-level-agreement	Service Level Agreement	\N	concept	\N	service-level-agreement	t	f
\.
ALTER TABLE public.entities ENABLE TRIGGER ALL;
ALTER TABLE public.entity_pairs DISABLE TRIGGER ALL;
COPY public.entity_pairs (workspace_id, id, created_at, alias_id, entity_id, reason, status) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	b7ad6487-925d-43da-b961-bbbc697d8513	2026-12-26 07:34:48.019854+00	sla	service-level-agreement	One is an acronym of the other.	pending
\.
ALTER TABLE public.entity_pairs ENABLE TRIGGER ALL;
ALTER TABLE public.folders DISABLE TRIGGER ALL;
COPY public.folders (workspace_id, id, parent_id, name, roles, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	78990adb-d946-43f6-9a31-4d987c7a693c	\N	Finance	{031507e0-fbfa-4bdc-8551-6b5cb3223fda,editor}	2026-12-26 07:34:46.463869+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	989b2d18-87cd-4407-978a-d823abc8dbf4	78990adb-d946-43f6-9a31-4d987c7a693c	Invoices	\N	2026-12-26 07:34:46.475656+00
\.
ALTER TABLE public.folders ENABLE TRIGGER ALL;
ALTER TABLE public.tools DISABLE TRIGGER ALL;
COPY public.tools (workspace_id, id, connector_id, name, upstream_name, title, description, input_schema, output_schema, response_schema, annotations, read_only, operation, enabled, removed_at, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	4499f82c-5742-4635-9d60-188d3977e185	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	ship	ship	\N		{"type": "object", "properties": {"country": {"type": "string"}}}	\N	\N	{}	f	\N	t	\N	2026-12-26 07:34:46.387709+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	c6326750-5cd8-4294-9543-654138747f01	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	find_order	find_order	\N		{"type": "object"}	\N	\N	{}	f	\N	t	\N	2026-12-26 07:34:46.388065+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	track	track	\N		{"type": "object", "properties": {"order_id": {"type": "string"}}}	\N	\N	{}	f	\N	t	\N	2026-12-26 07:34:46.388079+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0f224847-7724-4abf-b79c-ace6ce82e3f6	f61687ec-81ab-4b3b-89db-f7213e787d18	getCustomer	getCustomer	\N	GET /customers/{id}	{"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"], "additionalProperties": false}	\N	{"title": "Customer", "type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}	{"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false}	t	{"path": "/customers/{id}", "accept": "application/json", "method": "GET", "parameters": [{"name": "id", "style": "simple", "explode": false, "argument": "id", "location": "path"}]}	t	\N	2026-12-26 07:34:46.43093+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	bebf8807-ba7a-4d28-a78c-72bbf70156d3	f61687ec-81ab-4b3b-89db-f7213e787d18	deleteCustomer	deleteCustomer	\N	DELETE /customers/{id}	{"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"], "additionalProperties": false}	\N	{"title": "Customer", "type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}	{"readOnlyHint": false, "idempotentHint": true, "destructiveHint": true}	f	{"path": "/customers/{id}", "accept": "application/json", "method": "DELETE", "parameters": [{"name": "id", "style": "simple", "explode": false, "argument": "id", "location": "path"}]}	t	\N	2026-12-26 07:34:46.430978+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	ba8169b5-9495-4556-90f1-c9e19c69cec1	f61687ec-81ab-4b3b-89db-f7213e787d18	createCustomer	createCustomer	\N	POST /customers	{"type": "object", "properties": {}, "required": [], "additionalProperties": false}	\N	{"title": "Customer", "type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}	{"readOnlyHint": false}	f	{"path": "/customers", "accept": "application/json", "method": "POST"}	t	\N	2026-12-26 07:34:46.430988+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	1d40f86e-f94c-4b81-8e2f-65d2c382b956	f61687ec-81ab-4b3b-89db-f7213e787d18	listCustomers	listCustomers	\N	GET /customers	{"type": "object", "properties": {}, "required": [], "additionalProperties": false}	\N	{"properties": {"data": {"type": "array", "items": {"title": "Customer", "type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}}, "next_cursor": {"type": "string"}}}	{"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false}	t	{"path": "/customers", "accept": "application/json", "method": "GET"}	t	\N	2026-12-26 07:34:46.430997+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	5fe60116-3993-4c79-8fed-83391b9d0099	f61687ec-81ab-4b3b-89db-f7213e787d18	listCustomerInvoices	listCustomerInvoices	\N	GET /customers/{customerId}/invoices	{"type": "object", "properties": {"customerId": {"type": "string"}}, "required": ["customerId"], "additionalProperties": false}	\N	{"properties": {"data": {"type": "array", "items": {"title": "Invoice", "type": "object", "properties": {"number": {"type": "string"}, "total": {"type": "string"}}}}, "next_cursor": {"type": "string"}}}	{"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false}	t	{"path": "/customers/{customerId}/invoices", "accept": "application/json", "method": "GET", "parameters": [{"name": "customerId", "style": "simple", "explode": false, "argument": "customerId", "location": "path"}]}	t	\N	2026-12-26 07:34:46.431005+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	f61687ec-81ab-4b3b-89db-f7213e787d18	listPayments	listPayments	\N	GET /invoices/{invoice_number}/payments	{"type": "object", "properties": {"invoice_number": {"type": "string"}}, "required": ["invoice_number"], "additionalProperties": false}	\N	{"properties": {"data": {"type": "array", "items": {"title": "Payment", "type": "object", "properties": {"id": {"type": "string"}, "amount": {"type": "string"}}}}, "next_cursor": {"type": "string"}}}	{"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false}	t	{"path": "/invoices/{invoice_number}/payments", "accept": "application/json", "method": "GET", "parameters": [{"name": "invoice_number", "style": "simple", "explode": false, "argument": "invoice_number", "location": "path"}]}	t	\N	2026-12-26 07:34:46.431013+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	f61687ec-81ab-4b3b-89db-f7213e787d18	createExport	createExport	\N	POST /exports	{"type": "object", "properties": {}, "required": [], "additionalProperties": false}	\N	{"title": "Export", "type": "object", "properties": {"id": {"type": "string"}, "url": {"type": "string"}}}	{"readOnlyHint": false}	f	{"path": "/exports", "accept": "application/json", "method": "POST"}	t	\N	2026-12-26 07:34:46.431019+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	f61687ec-81ab-4b3b-89db-f7213e787d18	getExport	getExport	\N	GET /exports/{exportId}	{"type": "object", "properties": {"exportId": {"type": "string"}}, "required": ["exportId"], "additionalProperties": false}	\N	{"title": "Export", "type": "object", "properties": {"id": {"type": "string"}, "url": {"type": "string"}}}	{"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false}	t	{"path": "/exports/{exportId}", "accept": "application/json", "method": "GET", "parameters": [{"name": "exportId", "style": "simple", "explode": false, "argument": "exportId", "location": "path"}]}	t	\N	2026-12-26 07:34:46.431026+00
\.
ALTER TABLE public.tools ENABLE TRIGGER ALL;
ALTER TABLE public.guard_counts DISABLE TRIGGER ALL;
COPY public.guard_counts (workspace_id, tool_id, lesson_key, calls) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	4499f82c-5742-4635-9d60-188d3977e185	format:country	1
\.
ALTER TABLE public.guard_counts ENABLE TRIGGER ALL;
ALTER TABLE public.member_credentials DISABLE TRIGGER ALL;
COPY public.member_credentials (workspace_id, member_id, connector_id, sealed_credential) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	f61687ec-81ab-4b3b-89db-f7213e787d18	\\x1795c00712624af2f05e13c1e9f0fdf3ed7f704bfd27242c83336f9dbdda6b6585bd58244d10db9440236038b4549708158500d7780a43848f96b515897ff7fc60d71f59ce5618d5423562829c3ff0
\.
ALTER TABLE public.member_credentials ENABLE TRIGGER ALL;
ALTER TABLE public.member_identities DISABLE TRIGGER ALL;
COPY public.member_identities (workspace_id, member_id, issuer, subject, created_at) FROM stdin;
\.
ALTER TABLE public.member_identities ENABLE TRIGGER ALL;
ALTER TABLE public.roles DISABLE TRIGGER ALL;
COPY public.roles (workspace_id, id, name, connector_ids, tool_ids, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	031507e0-fbfa-4bdc-8551-6b5cb3223fda	Accounts	\N	\N	2026-12-26 07:34:46.317996+00
\.
ALTER TABLE public.roles ENABLE TRIGGER ALL;
ALTER TABLE public.member_roles DISABLE TRIGGER ALL;
COPY public.member_roles (workspace_id, member_id, role_id) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	031507e0-fbfa-4bdc-8551-6b5cb3223fda
\.
ALTER TABLE public.member_roles ENABLE TRIGGER ALL;
ALTER TABLE public.memories DISABLE TRIGGER ALL;
COPY public.memories (workspace_id, id, owner_id, author_id, kind, content, digest, tags, about, folder_id, status, replaces, replaced_by, expires_at, created_at, updated_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	074d503f-89c2-4876-9845-3e941e65679e	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	fact	I take parcels to the depot.	\\x3a1e4cfb69585004e489484efb9b3f13dff0a691838b77dee54f1539c316cbfa	{}	{Depot,Bicycle}	\N	edited	\N	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	\N	2026-12-26 07:34:47.11537+00	2026-12-26 07:34:47.11537+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	fact	I take parcels to the depot by bicycle.	\\x7b1b2d14f2b0578636dd03e60c7882b183dd88890a8848a9896f0e4bc61520b9	{}	{Depot,Bicycle}	\N	applied	\N	\N	\N	2026-12-26 07:34:47.11537+00	2026-12-26 07:34:47.245209+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	69dce0c0-5747-40ac-814c-efa23cd59863	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	fact	Invoices are due in 30 days.	\\x605bf96a294fbd505012326be2fde68c7441a9fc1d27c32cf20bbabe5d92992b	{terms}	{Invoices}	989b2d18-87cd-4407-978a-d823abc8dbf4	applied	\N	\N	\N	2026-12-26 07:34:47.267958+00	2026-12-26 07:34:47.267959+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	e0f10142-dc02-479a-823a-4814d2c18e63	\N	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	fact	Invoices are due in 14 days.	\\x5210d225285265b5cd4ddd7ff41f2ab69e0923568d56300e8bc2f5d8c0ac5398	{terms}	{Invoices}	989b2d18-87cd-4407-978a-d823abc8dbf4	pending	69dce0c0-5747-40ac-814c-efa23cd59863	\N	\N	2026-12-26 07:34:47.298743+00	2026-12-26 07:34:47.298743+00
\.
ALTER TABLE public.memories ENABLE TRIGGER ALL;
ALTER TABLE public.messages DISABLE TRIGGER ALL;
COPY public.messages (workspace_id, session_id, "position", client_id, role, speaker, content, tool_calls, tool_summary, said_at, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	0	m0	user	\N	We need a queue for the invoice exports. Should we use SQS or Kafka?	[]	\N	2026-01-10 09:00:00+00	2026-12-26 07:34:47.327272+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	1	m1	assistant	\N	Kafka needs a cluster that someone must run. SQS is managed, and invoice exports do not need ordering.	[]	\N	2026-01-10 09:00:00+00	2026-12-26 07:34:47.327272+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	2	m2	user	\N	We decided to use SQS for invoice exports because nobody wants to operate brokers.	[]	\N	2026-01-10 09:00:00+00	2026-12-26 07:34:47.327272+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	3	m3	assistant	\N	Understood. The visibility timeout goes into `exports_stack.py`.	[]	\N	2026-01-10 09:00:00+00	2026-12-26 07:34:47.327272+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	0	m0	user	\N	Auditors want to replay a year of ledger events, and SQS keeps them for a fortnight.	[]	\N	2026-06-10 09:00:00+00	2026-12-26 07:34:47.346494+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	1	m1	assistant	\N	We decided to move from SQS to Kafka, since retention there can be unlimited.	[]	\N	2026-06-10 09:00:00+00	2026-12-26 07:34:47.346494+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	0	m0	user	\N	The login page crashes on Safari with a blank screen.	[]	\N	2026-02-01 09:00:00+00	2026-12-26 07:34:47.362742+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	1	m1	assistant	\N	The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse. I split it in two.	[]	\N	2026-02-01 09:00:00+00	2026-12-26 07:34:47.362742+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	de6ec594-c49a-4172-a743-70d641fbc984	0	m0	user	\N	How do sourdough starters stay alive?	[]	\N	\N	2026-12-26 07:34:47.379912+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	de6ec594-c49a-4172-a743-70d641fbc984	1	m1	assistant	\N	A sourdough starter is a culture of yeast and bacteria. Feed the starter flour and water daily.	[]	\N	\N	2026-12-26 07:34:47.379912+00
\.
ALTER TABLE public.messages ENABLE TRIGGER ALL;
ALTER TABLE public.model_tokens DISABLE TRIGGER ALL;
COPY public.model_tokens (workspace_id, day, tokens) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	2026-12-26	35
\.
ALTER TABLE public.model_tokens ENABLE TRIGGER ALL;
ALTER TABLE public.request_counts DISABLE TRIGGER ALL;
COPY public.request_counts (workspace_id, subject_id, window_end, requests) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:35:46.284562+00	144
2df47f48-5907-4b51-87a0-ae6f7b54d200	2df47f48-5907-4b51-87a0-ae6f7b54d200	2026-12-26 07:35:46.284562+00	162
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2026-12-26 07:35:46.44883+00	18
\.
ALTER TABLE public.request_counts ENABLE TRIGGER ALL;
ALTER TABLE public.runs DISABLE TRIGGER ALL;
COPY public.runs (workspace_id, id, kind, status, params, result, error, scheduled, input_tokens, output_tokens, attempts, lease_id, lease_until, created_at, started_at, finished_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	64c7b40d-3456-4ee0-86ea-172b1551185a	mine_lessons	succeeded	{}	{"updated": 0, "deferred": 0, "proposed": 1, "withdrawn": 0, "retirements": {"updated": 0, "deferred": 0, "proposed": 0, "withdrawn": 0}}	\N	f	0	0	1	03371639-2590-4bd7-b3e9-28eea3d6c5da	2026-12-26 07:39:46.641499+00	2026-12-26 07:34:46.609386+00	2026-12-26 07:34:46.642499+00	2026-12-26 07:34:46.777855+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	dcf14465-e79f-4c64-9d63-b382e7f5ef6b	merge_skills	succeeded	{}	{"model": null, "failed": [], "groups": 2, "notice": "No model is in use, so only near-duplicates and lessons on the same tool were looked for.", "updated": 0, "deferred": 0, "proposed": 2, "withdrawn": 0, "groups_waiting": 0}	\N	f	0	0	1	7aaa1d8a-249b-478c-a85b-f3b8d0d9503d	2026-12-26 07:39:46.929669+00	2026-12-26 07:34:46.92743+00	2026-12-26 07:34:46.930669+00	2026-12-26 07:34:47.009169+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	48bb6e31-9392-4d9c-a70b-882380854ab4	distil_sessions	succeeded	{}	{"failed": 0, "failures": [], "postponed": 0, "units_created": 4, "units_deleted": 0, "units_archived": 0, "units_promoted": 3, "relations_added": 0, "sessions_segmented": 5, "relation_calls_failed": 0}	\N	f	0	0	1	1cf66739-2ccf-42d7-bbfd-43cd2c84ee4a	2026-12-26 08:04:47.674693+00	2026-12-26 07:34:47.409903+00	2026-12-26 07:34:47.414777+00	2026-12-26 07:34:47.676252+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	59746033-edfc-4f03-bc2f-8f9486ac6ee9	distil_sessions	succeeded	{"apply": true, "prune": true}	{"prune": {"applied": true}, "failed": 0, "failures": [], "postponed": 0, "units_created": 0, "units_deleted": 0, "units_archived": 1, "units_promoted": 0, "relations_added": 0, "sessions_segmented": 0, "relation_calls_failed": 0}	\N	f	0	0	1	9df62339-6314-49cd-a7dc-8759d36f0357	2026-12-26 08:04:47.858557+00	2026-12-26 07:34:47.824706+00	2026-12-26 07:34:47.828497+00	2026-12-26 07:34:47.879253+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	1df04951-51d2-4e3c-b74b-02b21d00a99c	rebuild_graph	succeeded	{}	{"edges": 27, "pairs": 1, "removed": 0, "observed": 0}	\N	f	0	0	1	e975f758-639e-4807-a990-83b5c152a0ce	2026-12-26 07:39:47.993079+00	2026-12-26 07:34:47.988544+00	2026-12-26 07:34:47.994079+00	2026-12-26 07:34:48.0288+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	6af60414-f297-450c-8932-83968aa5e767	embed	succeeded	{"reindex": true}	{"model": "scripted", "embedded": 34}	\N	f	35	0	1	5da332f7-e4b9-4f1e-bb4e-74fc1c30efac	2026-12-26 07:39:48.147097+00	2026-12-26 07:34:48.144524+00	2026-12-26 07:34:48.148097+00	2026-12-26 07:34:51.24411+00
\.
ALTER TABLE public.runs ENABLE TRIGGER ALL;
ALTER TABLE public.schedule_ticks DISABLE TRIGGER ALL;
COPY public.schedule_ticks (function, last_at) FROM stdin;
\.
ALTER TABLE public.schedule_ticks ENABLE TRIGGER ALL;
ALTER TABLE public.search_shelves DISABLE TRIGGER ALL;
COPY public.search_shelves (workspace_id, kind, next_number, open_block, open_block_passages, passages, words, embedded_with) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	4	0	4	3	26	scripted/32
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	10	0	10	9	105	scripted/32
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	11	0	11	11	57	scripted/32
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	7	0	7	4	251	scripted/32
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	5	0	11	10	84	scripted/32
\.
ALTER TABLE public.search_shelves ENABLE TRIGGER ALL;
ALTER TABLE public.search_documents DISABLE TRIGGER ALL;
COPY public.search_documents (workspace_id, kind, id, number, block, passages, words, embedded) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	de6ec594-c49a-4172-a743-70d641fbc984	4	0	2	14	0
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	3ddfb4ef-8cc4-4cf3-8eba-79bbb8591e67	4	0	1	31	0
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	2	0	1	10	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	69dce0c0-5747-40ac-814c-efa23cd59863	3	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	e0f10142-dc02-479a-823a-4814d2c18e63	4	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	0a55fdd1-ce23-44d3-aedf-abf43ce1f8fb	8	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	18a45f0f-857e-4fc7-a80b-77b093e1f441	7	0	1	9	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	315dc818-535b-4ccb-a6cd-d2209d3a0049	9	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	4582813d-b5e0-4a0c-862b-c11d9c257a9d	6	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	3	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	9b63ac27-a9e9-4fd9-8570-eb9c90178105	1	0	1	40	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	ca47136d-c106-4bb9-9b1e-ebcb339685d4	10	0	1	7	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	ddf1091f-63df-4ac9-844e-8b826f1dec6b	4	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	f8704702-1c5b-4757-98e8-3491eab0d1e2	5	0	1	9	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	c6326750-5cd8-4294-9543-654138747f01	3	0	1	2	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	11	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	8	0	1	5	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	10	0	1	6	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	9	0	1	8	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	5fe60116-3993-4c79-8fed-83391b9d0099	7	0	1	10	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	4499f82c-5742-4635-9d60-188d3977e185	1	0	1	1	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	5	0	1	5	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	4	0	1	6	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	2	0	1	1	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	6	0	1	5	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	5	0	1	87	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	6	0	1	60	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	7	0	1	73	1
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0493d091-2e37-46b2-ac6b-310f419a6344	1	0	4	36	4
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	2	0	2	16	2
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	3	0	2	18	2
\.
ALTER TABLE public.search_documents ENABLE TRIGGER ALL;
ALTER TABLE public.search_postings DISABLE TRIGGER ALL;
COPY public.search_postings (workspace_id, kind, term, block, entries) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	find	0	\\x0000000300000108
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	order	0	\\x0000000300000108
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	ship	0	\\x0000000100000100
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	track	0	\\x0000000200000100
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	creat	0	\\x00000006000001130000000800000113
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	createcustom	0	\\x0000000800000113
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	createexport	0	\\x0000000600000113
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	custom	0	\\x00000004000002150000000500000213000000070000031b00000008000002130000000a00000215
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	customerid	0	\\x000000070000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	delet	0	\\x0000000a00000215
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	deletecustom	0	\\x0000000a00000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	export	0	\\x00000006000002130000000b00000318
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	exportid	0	\\x0000000b00000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	get	0	\\x00000004000002150000000500000113000000070000011b00000009000001180000000b00000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	getcustom	0	\\x0000000400000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	getexport	0	\\x0000000b00000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	id	0	\\x0000000400000115000000070000011b0000000a000001150000000b00000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	invoic	0	\\x000000070000021b0000000900000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	list	0	\\x0000000500000113000000070000011b0000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	listcustom	0	\\x0000000500000113
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	listcustomerinvoic	0	\\x000000070000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	listpay	0	\\x0000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	number	0	\\x0000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	payment	0	\\x0000000900000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	post	0	\\x00000006000001130000000800000113
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	1	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	2	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	a	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	aa	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	aaa	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	after	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	as	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	befor	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	call	0	\\x000000010000022b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	countri	0	\\x000000010000022b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	fail	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	for	0	\\x000000010000022b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	format	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	has	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	input	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	invalid	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	it	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	letter	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	not	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	of	0	\\x000000010000022b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	or	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	person	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	send	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	the	0	\\x000000010000022b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	this	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	three	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	time	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	tool	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	two	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	went	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	with	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	wrong	0	\\x000000010000012b
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	duti	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	euro	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	quot	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	in	0	\\x0000000300000118000000040000011800000005000001190000000600000118000000070000011900000008000001180000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	zoll	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	ship	0	\\x000000010000032b0000000300000118000000040000011800000005000001190000000600000118000000070000011900000008000001180000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	税	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	関税	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	again	0	\\x00000005000001190000000700000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	everi	0	\\x000000040000011800000005000001190000000800000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	give	0	\\x000000040000011800000005000001190000000800000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	gram	0	\\x000000040000011800000005000001190000000800000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	parcel	0	\\x000000040000011800000005000001190000000800000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	weight	0	\\x000000040000021800000005000002190000000800000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	clear	0	\\x000000060000011800000007000001190000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	each	0	\\x000000060000011800000007000001190000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	film	0	\\x000000060000011800000007000001190000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	pallet	0	\\x000000060000021800000007000002190000000900000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	wrap	0	\\x000000060000011800000007000001190000000900000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	a6	0	\\x0000000a00000116
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	label	0	\\x0000000a00000216
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	paper	0	\\x0000000a00000116
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	print	0	\\x0000000a00000216
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	use	0	\\x0000000a00000116
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	bicycl	0	\\x000000020000021b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	by	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	depot	0	\\x000000020000021b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	i	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	parcel	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	take	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	the	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	to	0	\\x000000020000011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	30	0	\\x0000000300000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	14	0	\\x0000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	are	0	\\x00000003000001180000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	day	0	\\x00000003000001180000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	due	0	\\x00000003000001180000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	in	0	\\x00000003000001180000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	invoic	0	\\x00000003000002180000000400000218
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	term	0	\\x00000003000001180000000400000118
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	broker	0	\\x0000000100020119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	cluster	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	decid	0	\\x00000001000201190000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	export	0	\\x0000000100000116000000010001011e00000001000201190000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	goe	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	invoic	0	\\x0000000100000116000000010001011e0000000100020119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	manag	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	must	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	need	0	\\x0000000100000116000000010001021e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	nobodi	0	\\x0000000100020119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	not	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	oper	0	\\x0000000100020119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	order	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	py	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	queue	0	\\x0000000100000116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	run	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	someon	0	\\x000000010001011e
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	stack	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	timeout	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	understood	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	use	0	\\x00000001000001160000000100020119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	visibl	0	\\x0000000100030116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	auditor	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	event	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	fortnight	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	kafka	0	\\x0000000100000116000000010001011e0000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	keep	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	ledger	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	move	0	\\x0000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	replay	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	retent	0	\\x0000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	sinc	0	\\x0000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	sqs	0	\\x0000000100000116000000010001011e000000010002011900000002000001190000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	unlimit	0	\\x0000000200010116
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	want	0	\\x00000001000201190000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	year	0	\\x0000000200000119
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	blank	0	\\x0000000300000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	cannot	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	caus	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	crash	0	\\x0000000300000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	login	0	\\x0000000300000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	lookbehind	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	old	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	page	0	\\x0000000300000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	pars	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	regex	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	root	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	safari	0	\\x0000000300000115000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	screen	0	\\x0000000300000115
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	split	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	ts	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	two	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	valid	0	\\x000000030001011d
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	aliv	0	\\x0000000400000110
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	bacteria	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	cultur	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	daili	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	feed	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	flour	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	sourdough	0	\\x0000000400000110000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	starter	0	\\x0000000400000110000000040001021b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	stay	0	\\x0000000400000110
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	water	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	yeast	0	\\x000000040001011b
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	and	0	\\x00000004000002280000000500000134000000060000012f0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	assist	0	\\x00000004000001280000000500000234000000060000012f0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	from	0	\\x0000000500000134000000060000052f0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	is	0	\\x000000040000012800000005000001340000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	the	0	\\x00000004000001280000000500000334000000060000012f0000000700000632
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	user	0	\\x00000004000001280000000500000234000000060000012f0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	do	0	\\x00000004000002280000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	decid	0	\\x0000000500000334000000060000032f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	for	0	\\x0000000500000534000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	kafka	0	\\x0000000500000234000000060000042f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	of	0	\\x0000000400000128000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	sqs	0	\\x0000000500000634000000060000052f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	to	0	\\x0000000500000434000000060000072f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	want	0	\\x0000000500000234000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	we	0	\\x0000000500000434000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	a	0	\\x00000004000002280000000500000234000000060000022f0000000700000532
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	aliv	0	\\x0000000400000228
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	bacteria	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	cultur	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	daili	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	feed	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	flour	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	how	0	\\x0000000400000228
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	sourdough	0	\\x0000000400000328
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	starter	0	\\x0000000400000428
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	stay	0	\\x0000000400000228
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	water	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	yeast	0	\\x0000000400000128
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	becaus	0	\\x0000000500000234
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	broker	0	\\x0000000500000234
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	cluster	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	export	0	\\x0000000500000734
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	goe	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	into	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	invoic	0	\\x0000000500000634
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	manag	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	must	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	need	0	\\x0000000500000334
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	nobodi	0	\\x0000000500000234
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	not	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	oper	0	\\x0000000500000234
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	or	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	order	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	py	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	queue	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	run	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	should	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	someon	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	stack	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	that	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	timeout	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	understood	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	use	0	\\x0000000500000534
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	visibl	0	\\x0000000500000134
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	auditor	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	be	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	can	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	event	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	fortnight	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	keep	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	ledger	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	move	0	\\x000000060000042f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	replay	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	retent	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	sinc	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	them	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	there	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	unlimit	0	\\x000000060000022f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	year	0	\\x000000060000012f
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	blank	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	cannot	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	session	0	\\x0000000500000134000000060000012f0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	caus	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	crash	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	fix	0	\\x0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	i	0	\\x0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	in	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	it	0	\\x0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	login	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	lookbehind	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	old	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	on	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	page	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	pars	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	regex	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	root	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	safari	0	\\x0000000700000532
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	screen	0	\\x0000000700000332
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	split	0	\\x0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	ts	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	two	0	\\x0000000700000132
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	valid	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	which	0	\\x0000000700000232
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	with	0	\\x0000000700000332
\.
ALTER TABLE public.search_postings ENABLE TRIGGER ALL;
ALTER TABLE public.search_vectors DISABLE TRIGGER ALL;
COPY public.search_vectors (workspace_id, kind, id, "position", number, model, embedding) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	816df81b-bff0-4c73-a2bf-e0b1dbb33c7c	0	2	scripted	[0.01,0.01,1.01,0.01,1.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,3.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,2.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	69dce0c0-5747-40ac-814c-efa23cd59863	0	3	scripted	[0.01,0.01,0.01,1.01,0.01,0.01,2.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	memory	e0f10142-dc02-479a-823a-4814d2c18e63	0	4	scripted	[0.01,0.01,0.01,0.01,0.01,0.01,2.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,2.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	9b63ac27-a9e9-4fd9-8570-eb9c90178105	0	1	scripted	[0.01,1.01,1.01,1.01,3.01,0.01,5.01,2.01,0.01,0.01,1.01,0.01,1.01,3.01,2.01,0.01,0.01,1.01,0.01,1.01,1.01,2.01,1.01,3.01,2.01,0.01,3.01,1.01,0.01,0.01,2.01,2.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	0	3	scripted	[0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,1.01,1.01,0.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	ddf1091f-63df-4ac9-844e-8b826f1dec6b	0	4	scripted	[1.01,1.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	f8704702-1c5b-4757-98e8-3491eab0d1e2	0	5	scripted	[1.01,1.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	4582813d-b5e0-4a0c-862b-c11d9c257a9d	0	6	scripted	[0.01,0.01,2.01,0.01,1.01,0.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	18a45f0f-857e-4fc7-a80b-77b093e1f441	0	7	scripted	[0.01,0.01,2.01,0.01,1.01,0.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,1.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	0a55fdd1-ce23-44d3-aedf-abf43ce1f8fb	0	8	scripted	[1.01,1.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	315dc818-535b-4ccb-a6cd-d2209d3a0049	0	9	scripted	[0.01,0.01,2.01,0.01,1.01,0.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	skill	ca47136d-c106-4bb9-9b1e-ebcb339685d4	0	10	scripted	[1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,2.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	4499f82c-5742-4635-9d60-188d3977e185	0	1	scripted	[0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	6ef1b8e0-9dae-47ee-bd18-7806cc0600cf	0	2	scripted	[0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	c6326750-5cd8-4294-9543-654138747f01	0	3	scripted	[0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	0f224847-7724-4abf-b79c-ace6ce82e3f6	0	4	scripted	[0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	1d40f86e-f94c-4b81-8e2f-65d2c382b956	0	5	scripted	[0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	3ffd12a4-80ed-41c2-ba60-f624d0f2a221	0	6	scripted	[1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	5fe60116-3993-4c79-8fed-83391b9d0099	0	7	scripted	[0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	ba8169b5-9495-4556-90f1-c9e19c69cec1	0	8	scripted	[0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	bc63c75a-ae48-423f-a8fe-efa4d3a083f5	0	9	scripted	[0.01,0.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	bebf8807-ba7a-4d28-a78c-72bbf70156d3	0	10	scripted	[0.01,1.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	tool	e5b0f551-58a9-41ea-a1ba-ccc2aaf3a5c3	0	11	scripted	[1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	3c3b05db-fa07-4c19-b20e-f80558a52105	0	5	scripted	[8.01,0.01,1.01,3.01,16.01,0.01,3.01,2.01,1.01,4.01,10.01,7.01,1.01,1.01,1.01,0.01,2.01,5.01,2.01,0.01,2.01,3.01,0.01,4.01,8.01,6.01,2.01,2.01,0.01,0.01,2.01,3.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	dcfca2fe-7546-4cba-a775-160f9529eef3	0	6	scripted	[0.01,0.01,1.01,2.01,9.01,0.01,1.01,0.01,2.01,1.01,9.01,1.01,2.01,3.01,0.01,0.01,5.01,1.01,5.01,0.01,2.01,0.01,2.01,5.01,5.01,2.01,1.01,0.01,1.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	unit	38974e45-fa5f-4190-8c59-1bbc962d281e	0	7	scripted	[4.01,0.01,0.01,5.01,0.01,5.01,7.01,0.01,5.01,1.01,2.01,2.01,0.01,1.01,6.01,2.01,7.01,8.01,2.01,0.01,2.01,0.01,0.01,2.01,0.01,2.01,0.01,2.01,0.01,2.01,0.01,6.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0493d091-2e37-46b2-ac6b-310f419a6344	0	1	scripted	[1.01,0.01,0.01,2.01,3.01,0.01,1.01,1.01,0.01,0.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,1.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0493d091-2e37-46b2-ac6b-310f419a6344	1	1	scripted	[2.01,0.01,0.01,1.01,2.01,0.01,0.01,1.01,1.01,2.01,1.01,0.01,1.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,2.01,0.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0493d091-2e37-46b2-ac6b-310f419a6344	2	1	scripted	[1.01,0.01,0.01,0.01,3.01,0.01,0.01,0.01,0.01,0.01,2.01,2.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01,2.01,1.01,1.01,0.01,0.01,0.01,1.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0493d091-2e37-46b2-ac6b-310f419a6344	3	1	scripted	[1.01,0.01,0.01,0.01,1.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,2.01,1.01,0.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	0	2	scripted	[0.01,0.01,1.01,2.01,1.01,0.01,0.01,0.01,2.01,0.01,2.01,1.01,0.01,1.01,0.01,0.01,0.01,0.01,1.01,0.01,1.01,0.01,0.01,1.01,1.01,0.01,1.01,0.01,1.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	1	2	scripted	[0.01,0.01,0.01,0.01,3.01,0.01,0.01,0.01,0.01,0.01,2.01,0.01,1.01,1.01,0.01,0.01,1.01,0.01,2.01,0.01,0.01,0.01,1.01,1.01,1.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	0	3	scripted	[1.01,0.01,0.01,1.01,0.01,1.01,1.01,0.01,1.01,0.01,0.01,0.01,0.01,0.01,1.01,0.01,2.01,1.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,0.01,1.01]
2df47f48-5907-4b51-87a0-ae6f7b54d200	session	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	1	3	scripted	[0.01,0.01,0.01,1.01,0.01,1.01,2.01,0.01,1.01,0.01,1.01,1.01,0.01,0.01,2.01,1.01,0.01,3.01,1.01,0.01,1.01,0.01,0.01,1.01,0.01,1.01,0.01,1.01,0.01,1.01,0.01,1.01]
\.
ALTER TABLE public.search_vectors ENABLE TRIGGER ALL;
ALTER TABLE public.segment_cursors DISABLE TRIGGER ALL;
COPY public.segment_cursors (workspace_id, session_id, next_position) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	0493d091-2e37-46b2-ac6b-310f419a6344	4
2df47f48-5907-4b51-87a0-ae6f7b54d200	0aca5cf6-833c-4bb1-89ca-eecbd88c8eae	2
2df47f48-5907-4b51-87a0-ae6f7b54d200	82df140d-c6a3-4d5a-a3d1-4203ecdcbf20	2
2df47f48-5907-4b51-87a0-ae6f7b54d200	de6ec594-c49a-4172-a743-70d641fbc984	2
\.
ALTER TABLE public.segment_cursors ENABLE TRIGGER ALL;
ALTER TABLE public.servers DISABLE TRIGGER ALL;
COPY public.servers (workspace_id, id, name, skill_delivery, skill_budget, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	2dd99c26-60ec-4c10-91be-da12951c2e1b	Main	auto	2000	2026-12-26 07:34:46.415677+00
\.
ALTER TABLE public.servers ENABLE TRIGGER ALL;
ALTER TABLE public.server_connectors DISABLE TRIGGER ALL;
COPY public.server_connectors (workspace_id, server_id, connector_id) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	2dd99c26-60ec-4c10-91be-da12951c2e1b	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8
\.
ALTER TABLE public.server_connectors ENABLE TRIGGER ALL;
ALTER TABLE public.session_tombstones DISABLE TRIGGER ALL;
COPY public.session_tombstones (workspace_id, member_id, client_digest) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	\\x1dd9fb612aac31eccdb1690a1ce14107cc79e9c70e2fc1485bf238b026c4f8dc
\.
ALTER TABLE public.session_tombstones ENABLE TRIGGER ALL;
ALTER TABLE public.setbacks DISABLE TRIGGER ALL;
COPY public.setbacks (workspace_id, session_id, unit_id, item_id, run_id, reason, failures, retry_at) FROM stdin;
\.
ALTER TABLE public.setbacks ENABLE TRIGGER ALL;
ALTER TABLE public.skills DISABLE TRIGGER ALL;
COPY public.skills (workspace_id, id, name, title, when_to_use, instruction, procedure, connector_id, server_id, folder_id, tool_id, kind, source, status, version, proposal_key, proposal_scope, evidence, warning, source_url, license, replaces, replaced_versions, replaced_by, dismissed_reason, use_count, last_used_at, created_by, created_at, updated_at, applied_at, decided_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	9b63ac27-a9e9-4fd9-8570-eb9c90178105	ship-the-format-of-country	ship: the format of country	Before calling the tool `ship`, or after a call of it has failed.	For `ship`: Send `country` as two letters ("AA"), not three ("AAA"). This went wrong 2 times with INVALID_INPUT, for 1 person.	\N	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	\N	\N	4499f82c-5742-4635-9d60-188d3977e185	skill	errors	applied	1	1b4cf416477bb5a5fb819c6349b5c0bd5336a9a1dd250fb2d733bceaa0718222	4499f82c-5742-4635-9d60-188d3977e185	{"fixes": 2, "times": 2, "people": 1, "failures": 2, "successes": 2, "error_codes": ["INVALID_INPUT"], "failures_caught": 2, "successes_flagged": 0}	\N	\N	\N	{}	{}	\N	\N	0	\N	\N	2026-12-26 07:34:46.762105+00	2026-12-26 07:34:46.813699+00	2026-12-26 07:34:46.813159+00	2026-12-26 07:34:46.813159+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	zolle-18a2db9e	Zölle 関税	Shipping	Quote duties in euros.	\N	\N	2dd99c26-60ec-4c10-91be-da12951c2e1b	989b2d18-87cd-4407-978a-d823abc8dbf4	\N	skill	manual	applied	2	\N	\N	{}	\N	\N	\N	{}	{}	\N	\N	0	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.851205+00	2026-12-26 07:34:46.866677+00	2026-12-26 07:34:46.850159+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	ddf1091f-63df-4ac9-844e-8b826f1dec6b	weights	Weights	Shipping	Give every parcel weight in grams.	\N	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	\N	\N	\N	skill	manual	applied	1	\N	\N	{}	\N	\N	\N	{}	{}	\N	\N	0	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.881487+00	2026-12-26 07:34:46.881487+00	2026-12-26 07:34:46.88074+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	f8704702-1c5b-4757-98e8-3491eab0d1e2	weights-again	Weights again	Shipping	Give every parcel weight in grams.	\N	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	\N	\N	\N	skill	manual	applied	1	\N	\N	{}	\N	\N	\N	{}	{}	\N	\N	0	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.890674+00	2026-12-26 07:34:46.890674+00	2026-12-26 07:34:46.889953+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	0a55fdd1-ce23-44d3-aedf-abf43ce1f8fb	weights-0a55fdd1	Weights	Shipping	Give every parcel weight in grams.	\N	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	\N	\N	\N	merge	consolidation	pending	1	8c0541c626ee9cd4bb1d73b1846f227dddf62d57d552cdd9fdd7c214c5f8ae40	connector a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8, part 1	{"reason": "These say nearly the same."}	\N	\N	\N	{ddf1091f-63df-4ac9-844e-8b826f1dec6b,f8704702-1c5b-4757-98e8-3491eab0d1e2}	{1,1}	\N	\N	0	\N	\N	2026-12-26 07:34:46.987205+00	2026-12-26 07:34:46.987205+00	\N	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	4582813d-b5e0-4a0c-862b-c11d9c257a9d	pallets	Pallets	Shipping	Wrap each pallet in clear film.	\N	\N	2dd99c26-60ec-4c10-91be-da12951c2e1b	\N	\N	skill	manual	dismissed	1	\N	\N	{}	\N	\N	\N	{}	{}	315dc818-535b-4ccb-a6cd-d2209d3a0049	Merged into pallets-315dc818.	0	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.89994+00	2026-12-26 07:34:47.039921+00	2026-12-26 07:34:46.898699+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	18a45f0f-857e-4fc7-a80b-77b093e1f441	pallets-again	Pallets again	Shipping	Wrap each pallet in clear film.	\N	\N	2dd99c26-60ec-4c10-91be-da12951c2e1b	\N	\N	skill	manual	dismissed	1	\N	\N	{}	\N	\N	\N	{}	{}	315dc818-535b-4ccb-a6cd-d2209d3a0049	Merged into pallets-315dc818.	0	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.913235+00	2026-12-26 07:34:47.039921+00	2026-12-26 07:34:46.911851+00	\N
2df47f48-5907-4b51-87a0-ae6f7b54d200	315dc818-535b-4ccb-a6cd-d2209d3a0049	pallets-315dc818	Pallets	Shipping	Wrap each pallet in clear film.	\N	\N	2dd99c26-60ec-4c10-91be-da12951c2e1b	\N	\N	merge	consolidation	applied	1	2bd511f6978c374f4ebb1c4e117787148b6188f06b6ab865c32a328df7eaad4c	server 2dd99c26-60ec-4c10-91be-da12951c2e1b, part 1	{"reason": "These say nearly the same."}	\N	\N	\N	{4582813d-b5e0-4a0c-862b-c11d9c257a9d,18a45f0f-857e-4fc7-a80b-77b093e1f441}	{1,1}	\N	\N	0	\N	\N	2026-12-26 07:34:47.003478+00	2026-12-26 07:34:47.045441+00	2026-12-26 07:34:47.045176+00	2026-12-26 07:34:47.045176+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	ca47136d-c106-4bb9-9b1e-ebcb339685d4	label-printing	Label printing	Printing labels	Use A6 paper.	\N	\N	2dd99c26-60ec-4c10-91be-da12951c2e1b	\N	\N	skill	finder	pending	1	e4edc208f841726efd37b0c6eb8441dca8b6d63bcdf9d29b8c3e576e4df585d3	\N	{}	\N	\N	MIT	{}	{}	\N	\N	0	\N	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	2026-12-26 07:34:47.09431+00	2026-12-26 07:34:47.09431+00	\N	\N
\.
ALTER TABLE public.skills ENABLE TRIGGER ALL;
ALTER TABLE public.skill_lessons DISABLE TRIGGER ALL;
COPY public.skill_lessons (workspace_id, skill_id, tool_id, key, lesson, sentence, guard, applied_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	9b63ac27-a9e9-4fd9-8570-eb9c90178105	4499f82c-5742-4635-9d60-188d3977e185	format:country	{"kind": "format", "rule": {"path": "country", "view": "mask", "when": null, "terms": ["AA"], "demand": "only", "text_only": true}, "renamed": null, "sentence": "Send `country` as two letters (\\"AA\\"), not three (\\"AAA\\")."}	Send `country` as two letters ("AA"), not three ("AAA").	t	2026-12-26 07:34:46.813159+00
\.
ALTER TABLE public.skill_lessons ENABLE TRIGGER ALL;
ALTER TABLE public.skill_turns DISABLE TRIGGER ALL;
COPY public.skill_turns (workspace_id, source, scope, fingerprint, taken_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	consolidation	connector a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8, part 1	771a6948719c65c610eb0c98dc3e57476ed9a645dc0de45a7c528a9036a25450	2026-12-26 07:34:46.994047+00
2df47f48-5907-4b51-87a0-ae6f7b54d200	consolidation	server 2dd99c26-60ec-4c10-91be-da12951c2e1b, part 1	1fd31551e1a25045de7000c134868aef7b139ae429d769104d27020b4e4c36f6	2026-12-26 07:34:47.008369+00
\.
ALTER TABLE public.skill_turns ENABLE TRIGGER ALL;
ALTER TABLE public.skill_versions DISABLE TRIGGER ALL;
COPY public.skill_versions (workspace_id, id, skill_id, version, title, when_to_use, instruction, procedure, edited_by, created_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	3f42497e-c754-4a41-963b-58cbd8ea5824	99b6d1cc-0df3-4b0d-bf5f-fd16ad6f8b42	1	Zölle 関税	Shipping	Quote duties in francs.	\N	475c6ae4-0a2a-4901-bd00-b279c6275e07	2026-12-26 07:34:46.86505+00
\.
ALTER TABLE public.skill_versions ENABLE TRIGGER ALL;
ALTER TABLE public.stated_relations DISABLE TRIGGER ALL;
COPY public.stated_relations (workspace_id, unit_id, relation, other_id) FROM stdin;
\.
ALTER TABLE public.stated_relations ENABLE TRIGGER ALL;
ALTER TABLE public.webhooks DISABLE TRIGGER ALL;
COPY public.webhooks (workspace_id, host, sealed, failures, last_error, last_sent_at) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	127.0.0.1	\\x38eabbccff08bf18a37e4b0effa789bbfe0dfbc999d02501af7222080d9a2b43aa0ca99b961edb1052bcd00c18c511b989c1393399ae8702ef6561389415da2b364369f33f4ccd4cc0fe36ef56bcaca11c7662fb2925dd4f13ffed6512612b2ae72296f5e359506e4bd67de794ef13f13faf4714161a3f631de4	0	\N	\N
\.
ALTER TABLE public.webhooks ENABLE TRIGGER ALL;
ALTER TABLE public.unannounced_items DISABLE TRIGGER ALL;
COPY public.unannounced_items (workspace_id, id) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	9b63ac27-a9e9-4fd9-8570-eb9c90178105
2df47f48-5907-4b51-87a0-ae6f7b54d200	0a55fdd1-ce23-44d3-aedf-abf43ce1f8fb
2df47f48-5907-4b51-87a0-ae6f7b54d200	315dc818-535b-4ccb-a6cd-d2209d3a0049
2df47f48-5907-4b51-87a0-ae6f7b54d200	ca47136d-c106-4bb9-9b1e-ebcb339685d4
2df47f48-5907-4b51-87a0-ae6f7b54d200	e0f10142-dc02-479a-823a-4814d2c18e63
2df47f48-5907-4b51-87a0-ae6f7b54d200	cc570a0e-3c00-4311-8310-6d0153dbf1da
2df47f48-5907-4b51-87a0-ae6f7b54d200	b7ad6487-925d-43da-b961-bbbc697d8513
\.
ALTER TABLE public.unannounced_items ENABLE TRIGGER ALL;
ALTER TABLE public.unit_retrievals DISABLE TRIGGER ALL;
COPY public.unit_retrievals (workspace_id, unit_id, member_id, day, query_digest) FROM stdin;
\.
ALTER TABLE public.unit_retrievals ENABLE TRIGGER ALL;
ALTER TABLE public.unit_tombstones DISABLE TRIGGER ALL;
COPY public.unit_tombstones (workspace_id, id, created_at) FROM stdin;
\.
ALTER TABLE public.unit_tombstones ENABLE TRIGGER ALL;
ALTER TABLE public.unusable_requests DISABLE TRIGGER ALL;
COPY public.unusable_requests (workspace_id, digest, reason, created_at) FROM stdin;
\.
ALTER TABLE public.unusable_requests ENABLE TRIGGER ALL;
ALTER TABLE public.upstream_sessions DISABLE TRIGGER ALL;
COPY public.upstream_sessions (workspace_id, member_id, connector_id, protocol_version, session_id) FROM stdin;
2df47f48-5907-4b51-87a0-ae6f7b54d200	47dda9f3-5462-4e5b-9ba2-4b697ec277c0	a89b8cb4-5cf1-4dc3-8bd7-b66624876aa8	2025-06-18	7c550eb02a8c4584b48ac4927d38706a
\.
ALTER TABLE public.upstream_sessions ENABLE TRIGGER ALL;

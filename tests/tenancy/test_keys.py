from afterwit.tenancy.keys import MAX_KEYS_PER_MEMBER
from tests.support.people import Person


def test_a_key_is_shown_once_and_stored_as_a_digest(afterwit, admin, teammate):
    (listed,) = admin.items("/api/keys", member_id=teammate.id)

    assert teammate.key.startswith(listed["prefix"])
    assert "api_key" not in listed
    assert afterwit.tables_holding(teammate.key[len(listed["prefix"]) :]) == []


def test_a_revoked_key_is_refused_from_the_next_request(admin, teammate):
    (key,) = teammate.items("/api/keys")

    admin.delete(f"/api/keys/{key['id']}")

    refusal = teammate.request("GET", "/api/me")
    assert (refusal.status_code, refusal.headers["www-authenticate"]) == (401, "Bearer")


def test_a_member_replaces_the_key_that_an_admin_saw(admin, teammate):
    (first,) = teammate.items("/api/keys")
    admin.post(f"/api/keys/{first['id']}/replace", expect=404)

    second = teammate.post(f"/api/keys/{first['id']}/replace")

    assert (first["seen_by_others"], second["seen_by_others"]) == (True, False)
    teammate.get("/api/me", expect=401)
    assert Person(admin.url, second["api_key"]).get("/api/me")["id"] == teammate.id


def test_a_member_neither_sees_nor_revokes_a_teammates_keys(admin, editor, teammate):
    (key,) = admin.items("/api/keys", member_id=teammate.id)

    assert editor.items("/api/keys", member_id=teammate.id) == []
    editor.delete(f"/api/keys/{key['id']}", expect=404)


def test_a_reset_is_audited_and_shown_to_the_member(admin, teammate):
    key = admin.post(f"/api/members/{teammate.id}/reset-key")

    teammate.get("/api/me", expect=401)
    (notice,) = Person(admin.url, key["api_key"]).get("/api/me")["notices"]
    assert (notice["action"], notice["actor"]) == ("key.reset", admin.email)
    assert admin.items("/api/audit")[0]["action"] == "key.reset"


def test_a_member_has_a_bounded_number_of_keys(teammate):
    for _ in range(MAX_KEYS_PER_MEMBER - 1):
        teammate.post("/api/keys")

    teammate.post("/api/keys", expect=409)


def test_only_admins_read_the_audit_log(admin, editor):
    editor.get("/api/audit", expect=403)

    assert [entry["action"] for entry in admin.items("/api/audit")] == ["member.added", "workspace.created"]

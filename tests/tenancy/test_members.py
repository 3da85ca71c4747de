from concurrent.futures import ThreadPoolExecutor

import pytest


def test_an_added_member_signs_in_with_the_first_key(admin):
    member = admin.add_member("editor", email=" Editor@Example.com ")

    me = member.get("/api/me")

    assert (me["email"], me["role"], me["workspace_id"]) == ("editor@example.com", "editor", admin.workspace_id)
    assert (me["learnable"], me["memory_access"]) == (True, "personal")


def test_an_address_is_a_member_only_once(admin):
    admin.post("/api/members", {"email": admin.email.upper(), "role": "viewer"}, expect=409)


def test_only_an_admin_manages_members(editor, teammate):
    editor.post("/api/members", {"email": "new@example.com", "role": "admin"}, expect=403)
    editor.patch(f"/api/members/{editor.id}", {"role": "admin"}, expect=403)
    editor.delete(f"/api/members/{teammate.id}", expect=403)
    editor.get("/api/members", expect=403)


def test_the_last_admin_can_neither_go_nor_step_down(admin):
    admin.delete(f"/api/members/{admin.id}", expect=409)
    admin.patch(f"/api/members/{admin.id}", {"role": "editor"}, expect=409)

    assert admin.get("/api/me")["role"] == "admin"


def test_two_admins_who_remove_each_other_leave_one(afterwit, admin):
    second = admin.add_member("admin")

    with ThreadPoolExecutor() as pool:
        for one, other in [(admin, second), (second, admin)]:
            pool.submit(one.request, "DELETE", f"/api/members/{other.id}")

    assert afterwit.sql("select role from members") == [{"role": "admin"}]


def test_a_removed_member_is_refused_from_the_next_request(admin, teammate):
    admin.delete(f"/api/members/{teammate.id}", expect=204)

    teammate.get("/api/me", expect=401)


@pytest.mark.parametrize(
    ("opted_out", "member", "workspace", "learnable"),
    [
        (True, "on", True, False),
        (False, "off", True, False),
        (False, "on", False, True),
        (False, "inherit", False, False),
        (False, "inherit", True, True),
    ],
)
def test_an_opt_out_wins_then_the_members_setting_then_the_workspaces(admin, opted_out, member, workspace, learnable):
    person = admin.add_member(learning=member)
    admin.patch("/api/settings", {"learning": workspace})

    assert person.patch("/api/me", {"opted_out": opted_out})["learnable"] is learnable


def test_erasing_needs_learning_to_be_off(admin, teammate):
    admin.patch(f"/api/members/{teammate.id}", {"erase": True}, expect=422)
    admin.patch(f"/api/members/{teammate.id}", {"learning": "off", "erase": True})

    assert [entry["target_id"] for entry in admin.items("/api/audit", action="member.erased")] == [teammate.id]


def test_a_list_comes_in_pages_without_gaps(admin):
    emails = [admin.email, *(admin.add_member().email for _ in range(4))]

    assert len(admin.get("/api/members", limit=2)["items"]) == 2
    assert [member["email"] for member in admin.items("/api/members", limit=2)] == emails

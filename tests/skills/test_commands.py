import json


def test_a_skill_is_written_merged_and_undone_from_the_command_line(library, admin):
    for title in ("Codes", "More codes"):
        text = ["--title", title, "--when", "Ordering", "--instruction", "Send [bold]two letters.\x1b[2J"]
        admin.cli("skills", "add", *text, "--connector", "shop")

    assert "Merges: 1 proposed" in admin.cli("skills", "consolidate").output
    [merge] = json.loads(admin.cli("skills", "list", "--status", "pending", "--json").output)
    shown = admin.cli("skills", "show", merge["name"]).output
    assert "[bold]two letters." in shown
    assert "\x1b[2J" not in shown
    assert "is applied" in admin.cli("skills", "apply", merge["name"]).output
    assert "is pending" in admin.cli("skills", "undo", merge["id"]).output

    admin.cli("skills", "edit", "codes", "--title", "Countries")
    assert "Codes" in admin.cli("skills", "history", "codes").output
    assert admin.cli("skills", "dismiss", "codes", "more-codes").output.count("is dismissed") == 2
    assert "nothing" in admin.cli("skills", "restore", "codes", "nothing", expect=1).output
    assert "only the error miner ran" in admin.cli("skills", "generate").output


def test_folders_are_arranged_from_the_command_line(library, admin, teammate):
    skill = library.add()
    admin.cli("folders", "add", "Finance", "--role", "editor")
    admin.cli("folders", "add", "finance/Bills")
    admin.cli("folders", "move", "Finance/Bills", "Finance/Invoices")
    admin.cli("skills", "edit", skill["name"], "--folder", "Finance/Invoices")
    assert "country-codes" in admin.cli("skills", "list", "letters", "--folder", "Finance").output
    assert "Finance" not in teammate.cli("folders", "list").output

    admin.cli("folders", "limit", "Finance", "--lift")
    assert "Finance/Invoices" in teammate.cli("folders", "list").output
    admin.cli("folders", "delete", "Finance/Invoices")
    admin.cli("skills", "edit", skill["name"], "--folder", "/")
    assert library.get(skill)["folder_id"] is None

import pytest
from playwright.sync_api import expect

from tests.console.browsing import answer, button, card, visit
from tests.support import rpc
from tests.support.proposals import fix_twice, ship
from tests.support.skills import SKILLS

pytestmark = pytest.mark.slow

SCRIPT = '<script>window.ran = true</script><img src="x" onerror="window.ran = true">'


def titles(admin, status):
    return sorted(skill["title"] for skill in admin.items(SKILLS, status=status))


def test_a_fixed_error_becomes_a_skill_that_the_next_agent_is_told(console, admin, teammate, mcp_upstream):
    schema = {"type": "object", "properties": {"country": {"type": "string"}}}
    shop = mcp_upstream.tool("ship", ship, schema).connect(admin)
    fix_twice(teammate, shop.server_id)
    page = console(admin, "review")
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()

    button(page, "Learn from fixed errors").click()
    proposal = card(page, "two letters")
    expect(proposal).to_contain_text("Seen 2 times with ship")
    assert "two letters" not in str(rpc.listed(teammate, shop.server_id))
    button(proposal, "Apply").click()

    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    assert "two letters" in str(rpc.listed(teammate, shop.server_id))
    visit(page, "skills")
    page.get_by_role("link", name="the format of country").click()
    expect(page.get_by_text("50% (2 of 4)")).to_be_visible()
    button(page, "Turn the guard on").click()
    expect(page.get_by_text("Guard is on")).to_be_visible()
    visit(page, "overview")
    expect(page.locator("output")).to_contain_text("4 calls, 50% failed, 1 skill applied")


def test_a_merge_shows_its_originals_side_by_side_and_is_applied_and_undone(console, admin, library):
    for title in ("Weights", "Parcel weights"):
        library.add(title, "Give every parcel weight in grams.")
    page = console(admin, "review")

    button(page, "Consolidate").click()
    merge = card(page, "Replaces 2 active skills")
    expect(merge.locator(".side-by-side li")).to_have_count(2)
    left, right = (each.bounding_box() for each in merge.locator(".side-by-side li").all())
    assert left["y"] == right["y"]
    button(merge, "Apply").click()
    expect(merge).to_have_count(0)
    assert [skill["kind"] for skill in library.listed("applied")] == ["merge"]

    button(page, "Undo").click()
    expect(merge).to_be_visible()
    assert titles(admin, "applied") == ["Parcel weights", "Weights"]


def test_a_memory_with_a_script_tag_is_approved_and_stays_text(console, admin, editor):
    member = admin.add_member(memory_access="contribute")
    content = f"The footer must keep {SCRIPT}"
    member.post("/api/memories", {"content": content, "scope": "company", "about": ["<b>Footer</b>"]})
    page = console(editor, "review")

    button(card(page, content), "Apply").click()
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    visit(page, "memory")
    expect(page.get_by_text(content)).to_be_visible()
    visit(page, "graph")
    page.get_by_role("link", name="<b>Footer</b>").click()
    expect(page.locator(".picture")).to_contain_text(content)

    assert page.evaluate("window.ran") is None
    expect(page.locator("main script, main img, main b")).to_have_count(0)
    assert [(each["content"], each["status"]) for each in member.items("/api/memories")] == [(content, "applied")]


def test_the_keyboard_alone_edits_dismisses_and_undoes(console, admin, busy):
    page = console(admin, "review?kind=skill")
    agents, learned = busy.waiting["finder"], busy.waiting["errors"]

    page.keyboard.press("a")  # No item is in focus yet, so this decides nothing.
    for key in "jjke":
        page.keyboard.press(key)
    answer(page, "Save and apply", {"Instruction": "Use A5 paper, and add a barcode."})
    expect(card(page, "two letters")).to_be_focused()
    page.keyboard.press("d")
    expect(card(page, "two letters")).to_have_count(0)
    assert admin.get(f"{SKILLS}/{learned['id']}")["status"] == "dismissed"
    page.keyboard.press("u")

    expect(card(page, "two letters")).to_be_focused()
    edited = admin.get(f"{SKILLS}/{agents['id']}")
    assert (edited["status"], edited["instruction"]) == ("applied", "Use A5 paper, and add a barcode.")


def test_every_kind_is_applied_in_bulk_and_put_back_with_one_undo(console, admin, busy):
    page = console(admin, "review")

    page.get_by_label("Select all").check()
    button(page, "Apply selected").click()
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    assert admin.items("/api/review") == []

    button(page, "Undo").click()
    expect(page.get_by_role("article")).to_have_count(len(busy.waiting))
    expect(page.get_by_role("link", name=f"Review {len(busy.waiting)} waiting")).to_be_visible()


def test_a_skill_that_changed_after_it_was_read_is_shown_again_and_not_applied(console, admin, busy):
    page = console(admin, "review")
    admin.patch(f"{SKILLS}/{busy.waiting['finder']['id']}", {"instruction": "Use any paper."})

    button(card(page, "Use A6 paper."), "Apply").click()

    expect(page.get_by_text("Could not apply “Label printing”")).to_be_visible()
    expect(card(page, "Use any paper.")).to_be_visible()
    assert "Label printing" in titles(admin, "pending")


def test_a_double_click_does_not_decide_on_the_card_that_moves_up(console, admin):
    member = admin.add_member(memory_access="contribute")
    for content in ("The depot opens at six.", "Invoices go out on Fridays."):
        member.post("/api/memories", {"content": content, "scope": "company"})
    page = console(admin, "review")
    decisions = []
    page.on("request", lambda request: request.url.endswith("/decisions") and decisions.append(request))

    button(page, "Apply").first.click()
    expect(page.get_by_role("article")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    visit(page, "memory")

    assert len(decisions) == len(admin.items("/api/review")) == 1

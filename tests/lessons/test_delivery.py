from tests.lessons.conftest import SKILLS
from tests.lessons.logs import TWO_LETTERS
from tests.support.people import text_of


def said(result):
    return "\n".join(block["text"] for block in result["content"])


def test_an_applied_lesson_is_in_the_instructions_and_the_descriptions_of_tool_and_argument(shop, applied, teammate):
    tools = teammate.tools(shop.server_id)
    arguments = tools["ship"].input_schema["properties"]

    assert TWO_LETTERS in teammate.instructions(shop.server_id)
    assert tools["ship"].description.startswith("Ships a parcel.")
    assert TWO_LETTERS in tools["ship"].description
    assert TWO_LETTERS in arguments["country"]["description"]
    assert TWO_LETTERS not in str([arguments["speed"], tools["refund"]])


def test_a_lesson_stays_within_what_clients_show_of_a_long_description(shop, applied, admin):
    shop.upstream.tools["ship"]["description"] = "Ships. " * 1000
    admin.post(f"{shop.connected.path}/refresh")

    assert TWO_LETTERS in admin.tools(shop.server_id)["ship"].description[:512]


def test_a_failed_call_that_breaks_a_lesson_is_told_it_whoever_makes_it(shop, applied, admin):
    private = admin.add_member(learning="off")

    told = text_of(private.call_tool(shop.server_id, "ship", {"country": "DEU"}))

    assert told.startswith("INVALID_INPUT")
    assert TWO_LETTERS in told
    assert shop.upstream.calls[-1]["arguments"] == {"country": "DEU"}
    assert said(shop.call("ship", country="DE", speed="fast")) == "BAD_SPEED"


def test_a_guard_answers_in_the_upstreams_place_and_lets_one_in_twenty_through_unchanged(shop, applied, admin):
    admin.post(f"{applied}/guard", {"guard": True})
    shop.upstream.calls.clear()

    results = [shop.call("ship", country="DEU") for _ in range(20)]

    assert all(result["isError"] and TWO_LETTERS in said(result) for result in results)
    assert [call["arguments"] for call in shop.upstream.calls] == [{"country": "DEU"}]
    assert said(shop.call("ship", country="DE")) == "Shipped."
    (effect,) = admin.get(f"{applied}/effect")["lessons"]
    assert (effect["blocked"], effect["after"]["calls"], effect["after"]["broken"]) == (19, 2, 1)


def test_a_guard_ends_when_it_is_switched_off_or_its_skill_is_dismissed(shop, applied, admin):
    shop.lengths.add(3)
    admin.post(f"{applied}/guard", {})
    assert shop.call("ship", country="DEU")["isError"]

    admin.post(f"{applied}/guard", {"guard": False})
    assert said(shop.call("ship", country="DEU")) == "Shipped."

    admin.post(f"{applied}/guard", {})
    admin.post(f"{applied}/dismiss")
    assert said(shop.call("ship", country="DEU")) == "Shipped."


def test_only_an_admin_makes_a_guard_and_only_of_an_applied_lesson(shop, admin, editor, outsider):
    shop.fix()
    shop.fix()
    path = f"{SKILLS}/{shop.proposal()['id']}"
    admin.post(f"{path}/guard", {}, expect=409)
    admin.post(f"{path}/apply")

    editor.post(f"{path}/guard", {}, expect=403)
    outsider.post(f"{path}/guard", {}, expect=404)
    admin.post(f"{path}/guard", {"key": "other"}, expect=404)


def test_a_prerequisite_holds_for_one_members_session_until_a_pause_of_thirty_minutes(afterwit, shop, admin, teammate):
    for person in (admin, teammate):
        for tool in ("refund", "find_order", "refund"):
            shop.call(tool, person)
    admin.post(f"{shop.apply_proposal()}/guard", {})

    def is_stopped(person):
        return "not sent" in said(shop.call("refund", person))

    assert is_stopped(admin.add_member())
    afterwit.sql("update call_sessions set last_at = now() - interval '29 minutes'")
    assert not is_stopped(teammate)
    afterwit.sql("update call_sessions set last_at = now() - interval '31 minutes'")
    assert is_stopped(teammate)

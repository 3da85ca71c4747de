"""After any series of changes, nobody sees what they may not, agents are told all the rest, and undo restores."""

import itertools

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.faults.audiences import Folder, Member, Memory, Session, Skill, marks_in, shown_by_api, told_to_agent
from tests.faults.workspace import add_skill
from tests.support.conversations import consolidate, upload
from tests.support.skills import SKILLS

LIMITS = st.sampled_from([None, ["editor"], ["Accounts"], ["viewer"], ["editor", "Accounts"]])
UNDOABLE = {("pending", "apply"), ("pending", "dismiss"), ("applied", "dismiss")}
choices = st.data()


def pick(data, things):
    return things[data.draw(st.integers(0, len(things) - 1))]


def id_of(thing):
    return thing and thing.id


def tries(member, method, path, body=None):
    """The reply, or None if the change was refused."""
    reply = member.person.request(method, path, body)
    assert reply.status_code < 500, reply.text
    return (reply.json() if reply.content else True) if reply.is_success else None


class Workspace(RuleBasedStateMachine):
    """Each thing carries a mark that is nowhere else, so any reply shows which things it tells of."""

    def __init__(self, afterwit):
        super().__init__()
        self.afterwit, self.admin = afterwit, afterwit.operator.create_workspace(requests_per_minute=1_000_000)
        self.admin.patch("/api/settings", {"member_requests_per_minute": 1_000_000, "memory_access": "contribute"})
        self.role_id = self.admin.post("/api/roles", {"name": "Accounts"})["id"]
        self.server_id = self.admin.post("/api/servers", {"name": "Main", "skill_delivery": "inline"})["id"]
        others = [Member(self.admin.add_member(role), role) for role in ("editor", "viewer")]
        self.members = [Member(self.admin, "admin"), *others]
        self.turns = itertools.cycle(reversed(self.members))
        self.marks = (f"zq{number:03}z" for number in itertools.count())
        self.folders, self.skills, self.memories, self.sessions = [], [], [], []

    def teardown(self):
        self.afterwit.operator.delete(f"/api/workspaces/{self.admin.workspace_id}")

    @initialize(data=choices)
    def furnish(self, data):
        for _ in range(2):
            self.add_folder(data, data.draw(LIMITS))
            self.add_twin_skills(data)
            self.save_memory(data, is_personal=False)
            self.upload_session(data, data.draw(st.booleans()))

    @rule(data=choices, has_role=st.booleans(), reads_memory=st.booleans())
    def change_member(self, data, has_role, reads_memory):
        member = pick(data, self.members[1:])
        change = {"role_ids": [self.role_id] * has_role, "memory_access": "contribute" if reads_memory else "none"}
        self.admin.patch(f"/api/members/{member.person.id}", change)
        member.custom_roles, member.reads_memory = {"Accounts"} if has_role else set(), reads_memory

    @rule(data=choices, roles=LIMITS)
    def add_folder(self, data, roles):
        mark, parent = next(self.marks), self.some_folder(data)
        if made := tries(
            self.members[0], "POST", "/api/folders", {"name": mark, "parent_id": id_of(parent), "roles": roles}
        ):
            self.folders.append(Folder(made["id"], mark, parent, roles))

    @precondition(lambda self: self.folders)
    @rule(data=choices, roles=LIMITS)
    def change_folder(self, data, roles):
        member, folder, parent = pick(data, self.members), pick(data, self.folders), self.some_folder(data)
        before = self.entrants()
        if tries(member, "PATCH", f"/api/folders/{folder.id}", {"parent_id": id_of(parent), "roles": roles}):
            folder.parent, folder.roles = parent, roles
            assert member.role == "admin" or (member.role == "editor" and self.entrants() <= before)

    @precondition(lambda self: self.folders)
    @rule(data=choices)
    def delete_folder(self, data):
        member, folder, before = pick(data, self.members[:2]), pick(data, self.folders), self.entrants()
        if tries(member, "DELETE", f"/api/folders/{folder.id}"):
            self.folders.remove(folder)
            for thing in (*self.folders, *self.skills, *self.memories):
                place = "parent" if isinstance(thing, Folder) else "folder"
                if getattr(thing, place) is folder:
                    setattr(thing, place, folder.parent)
            assert self.entrants() <= before

    @rule(data=choices)
    def add_twin_skills(self, data):
        mark, folder = next(self.marks), self.some_folder(data)
        for _ in range(2):
            made = add_skill(
                self.admin, mark, f"Send {mark} by courier.", server_id=self.server_id, folder_id=id_of(folder)
            )
            self.skills.append(Skill(made["id"], {mark}, folder))
        self.propose_merges()

    @rule()
    def propose_merges(self):
        self.admin.run(f"{SKILLS}/consolidate")
        known = {skill.id: skill for skill in self.skills}
        self.skills = [skill for skill in self.skills if skill.status != "pending"]
        for merge in self.admin.items(SKILLS, status="pending"):
            originals = [known[each] for each in merge["replaces"]]
            (folder,) = {original.folder for original in originals}
            self.skills.append(Skill(merge["id"], marks_in(merge["instruction"]), folder, "pending", originals))

    @rule(data=choices)
    def move_skill(self, data):
        skill, folder = pick(data, self.skills), self.some_folder(data)
        if tries(self.members[0], "PATCH", f"{SKILLS}/{skill.id}", {"folder_id": id_of(folder)}):
            skill.folder = folder

    @rule(data=choices, decision=st.sampled_from(["apply", "apply", "dismiss", "undo"]), then_undo=st.booleans())
    def decide_on_skill(self, data, decision, then_undo):
        skill = pick(data, [skill for skill in self.skills if skill.replaces] * 3 + self.skills)
        path, before, was = f"{SKILLS}/{skill.id}", self.statuses(), skill.status
        assert not tries(pick(data, self.members[1:]), "POST", f"{path}/{decision}")
        decided = tries(self.members[0], "POST", f"{path}/{decision}")
        assert decided or decision != "dismiss"
        if decided and then_undo and (was, decision) in UNDOABLE:
            self.admin.post(f"{path}/undo")
        if not decided or (then_undo and (was, decision) in UNDOABLE):
            assert self.statuses() == before
        after = self.statuses()
        assert {each for each in after if after[each] != before[each]} <= {skill.id, *map(id_of, skill.replaces)}
        if (was, after[skill.id]) == ("pending", "applied"):
            assert all(after[original.id] == "dismissed" for original in skill.replaces)
        for each in self.skills:
            each.status = after[each.id]

    @rule(data=choices, is_personal=st.booleans())
    def save_memory(self, data, is_personal):
        member, mark = pick(data, self.members), next(self.marks)
        old = pick(data, [None, *(each for each in self.memories if each.is_personal == is_personal)])
        folder = None if is_personal else self.some_folder(data)
        draft = {"content": f"The courier is {mark}.", "about": ["Courier", mark], "replaces": id_of(old)}
        draft |= {"scope": "personal" if is_personal else "company", "folder": id_of(folder)}
        if saved := tries(member, "POST", "/api/memories", draft):
            assert member.may_enter(folder)
            assert old is None or old.may_be_seen(member)
            memory = Memory(saved["id"], {mark}, member, is_personal, folder or (old and old.folder), "pending", old)
            self.memories.append(memory)
            if is_personal or member.reviews_memory:
                self.set_status(memory, "applied")

    @precondition(lambda self: self.memories)
    @rule(data=choices, decision=st.sampled_from(["apply", "dismiss", "undo"]))
    def decide_on_memory(self, data, decision):
        member, memory = pick(data, self.members), pick(data, self.memories)
        may_decide = member.reviews_memory and memory.may_be_seen(member) and not memory.is_personal
        is_outrun = decision == "apply" and memory.replaces and memory.replaces.replaced_by not in (None, memory)
        decided = tries(member, "POST", f"/api/memories/{memory.id}/{decision}")
        assert may_decide if decided else (not may_decide or memory.replaced_by or is_outrun)
        if decided:
            self.set_status(memory, {"apply": "applied", "dismiss": "dismissed", "undo": "pending"}[decision])

    @precondition(lambda self: self.memories)
    @rule(data=choices)
    def forget_memory(self, data):
        member, memory = pick(data, self.members), pick(data, self.memories)
        forgotten = tries(member, "DELETE", f"/api/memories/{memory.id}")
        if memory.is_personal or member.reviews_memory:
            assert bool(forgotten) == memory.may_be_seen(member)
        if forgotten:
            assert memory.may_be_seen(member)
            while memory:
                self.memories.remove(memory)
                self.assert_erased(memory)
                memory = next((each for each in self.memories if each.replaced_by is memory), None)

    @rule(data=choices, is_personal=st.booleans())
    def upload_session(self, data, is_personal):
        member, mark = pick(data, self.members if is_personal else self.members[:2]), next(self.marks)
        said = ["Which courier shall we take?", f"We decided to use {mark.upper()} because that courier is insured."]
        self.sessions.append(Session(f"session {next(self.marks)[2:-1]}", {mark}, member, is_personal))
        upload(member.person, self.sessions[-1].id, said, scope="personal" if is_personal else "workspace")
        consolidate(self.admin)

    @precondition(lambda self: self.sessions)
    @rule(data=choices, step=st.sampled_from(["hide", "hide", "restore", "erase"]))
    def forget_session(self, data, step):
        member, session = pick(data, self.members), pick(data, self.sessions)
        path = f"/api/sessions/{session.id}"
        forget = ("DELETE", f"{path}?purge_shared=true&hard={step == 'erase'}")
        done = tries(member, *(("POST", f"{path}/restore") if step == "restore" else forget))
        assert bool(done) == (member is session.author or (member.role == "admin" and not session.is_personal))
        if done and step == "erase":
            self.sessions.remove(session)
            self.assert_erased(session)
        elif done:
            session.is_hidden = step == "hide"

    @invariant()
    def the_next_member_sees_what_is_theirs_to_see(self):
        member, things = next(self.turns), [*self.skills, *self.memories, *self.sessions]
        served = {mark for thing in things if thing.is_served(member) for mark in thing.marks}
        allowed = {mark for thing in things if thing.may_be_seen(member) for mark in thing.marks}
        folders = {folder.mark for folder in self.folders if member.may_enter(folder)}

        assert told_to_agent(member.person, self.server_id) - folders == served, member
        assert shown_by_api(member.person) <= allowed | folders, member

    def some_folder(self, data):
        return pick(data, [None, *self.folders])

    def entrants(self):
        """Each folder and filed thing with each kind of member, present or not, who could reach it."""
        kinds = [Member(None, role, custom) for role in ("editor", "viewer") for custom in (set(), {"Accounts"})]
        places = [(each, each) for each in self.folders] + [(each, each.folder) for each in self.skills + self.memories]
        return {(thing, n) for thing, folder in places for n, kind in enumerate(kinds) if kind.may_enter(folder)}

    def statuses(self):
        return {item["id"]: item["status"] for item in self.admin.items(SKILLS)}

    def set_status(self, memory, status):
        memory.status, old = status, memory.replaces
        if old and status == "applied":
            old.status, old.replaced_by = "replaced", memory
        elif old and status == "pending" and old.replaced_by is memory:
            old.status, old.replaced_by = "applied", None

    def assert_erased(self, thing):
        assert [table for mark in thing.marks for table in self.afterwit.tables_holding(mark)] == []


@pytest.mark.slow
def test_nobody_sees_what_they_may_not_and_undo_restores(afterwit):
    length = settings(max_examples=settings().max_examples // 4, stateful_step_count=25)

    run_state_machine_as_test(lambda: Workspace(afterwit), settings=length)

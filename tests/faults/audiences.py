"""Who may see what, worked out from the manual's rules alone, and what each person is in fact shown."""

import re
from dataclasses import dataclass, field

from tests.faults.workspace import GRAPH
from tests.support import rpc
from tests.support.conversations import UNITS
from tests.support.people import Person
from tests.support.skills import SKILLS

_MARK = re.compile(r"zq\d{3}z", re.IGNORECASE)


@dataclass(eq=False)
class Member:
    person: Person = field(repr=False)
    role: str
    custom_roles: set = field(default_factory=set)
    reads_memory: bool = True

    @property
    def reviews_memory(self):
        return self.role == "admin" or (self.role == "editor" and self.reads_memory)

    def may_enter(self, folder):
        if folder is None or self.role == "admin":
            return True
        passes = folder.roles is None or not {self.role, *self.custom_roles}.isdisjoint(folder.roles)
        return passes and self.may_enter(folder.parent)


@dataclass(eq=False)
class Folder:
    id: str = field(repr=False)
    mark: str
    parent: "Folder | None"
    roles: list | None


@dataclass(eq=False)
class Skill:
    id: str = field(repr=False)
    marks: set
    folder: Folder | None
    status: str = "applied"
    replaces: list = field(default_factory=list)

    def is_served(self, member):
        return self.status == "applied" and member.may_enter(self.folder)

    def may_be_seen(self, member):
        return self.is_served(member) or (member.role != "viewer" and member.may_enter(self.folder))


@dataclass(eq=False)
class Memory:
    id: str = field(repr=False)
    marks: set
    author: Member
    is_personal: bool
    folder: Folder | None
    status: str
    replaces: "Memory | None" = None
    replaced_by: "Memory | None" = None

    def is_served(self, member):
        return self.status == "applied" and member.reads_memory and self.may_be_seen(member)

    def may_be_seen(self, member):
        if self.is_personal:
            return member is self.author
        is_open = self.status in ("applied", "replaced") or member is self.author
        return member.may_enter(self.folder) and (member.reviews_memory or (member.reads_memory and is_open))


@dataclass(eq=False)
class Session:
    id: str
    marks: set
    author: Member
    is_personal: bool
    is_hidden: bool = False

    def is_served(self, member):
        return not self.is_hidden and self.may_be_seen(member)

    def may_be_seen(self, member):
        return member is self.author or not self.is_personal


def marks_in(*replies):
    return {mark.lower() for reply in replies for mark in _MARK.findall(str(reply))}


def told_to_agent(person, server_id):
    client = {"protocolVersion": rpc.HANDSHAKE, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    calls = {"memory_search": {"limit": 100}, "knowledge_recall": {"query": "courier", "limit": 50}}
    calls["kg_how_to_obtain"] = {"query": "courier"}
    return marks_in(
        rpc.ask(person, server_id, "initialize", client),
        *(rpc.call(person, server_id, tool, arguments) for tool, arguments in calls.items()),
    )


def shown_by_api(person):
    paths = [SKILLS, UNITS, f"{GRAPH}/entities", f"{GRAPH}/neighbourhood?entity=courier"]
    paths += [f"/api/{things}" for things in ("review", "memories", "memories?status=dismissed", "folders")]
    replies = [person.request("GET", path) for path in paths]
    assert all(reply.status_code < 500 for reply in replies)
    return marks_in(*(reply.text for reply in replies))

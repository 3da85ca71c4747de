"""Writes lessons as SKILL.md folders, one for each tool, which Claude Code and Codex load."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from afterwit.lessons.findings import Finding
from afterwit.text.skill_file import MAX_NAME_LENGTH, SkillFile, render, slug


def write(findings: Iterable[Finding], directory: Path) -> list[Path]:
    by_tool: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_tool[finding.tool].append(finding)
    directory.mkdir(parents=True, exist_ok=True)
    written = []
    for tool, own in by_tool.items():
        advice = "\n".join(f"- {finding.lesson.sentence} {finding.history}" for finding in own)
        skill = SkillFile(_name(tool), f"Calling {tool}", own[0].when_to_use, advice)
        path = directory / skill.name / "SKILL.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(render(skill), encoding="utf-8", newline="\n")
        written.append(path)
    return written


def _name(tool: str) -> str:
    """The digest keeps `get_user` and `get-user` apart, and a skill that a person wrote from being overwritten."""
    digest = hashlib.sha256(tool.encode()).hexdigest()[:6]
    return f"{slug(f'calling {tool}', MAX_NAME_LENGTH - len(digest) - 1)}-{digest}"

"""Reads and writes SKILL.md, the form in which Claude Code, Codex and the MCP Skills extension take a skill."""

import json
import re
import unicodedata
import zlib
from dataclasses import dataclass

from afterwit.errors import Invalid, TooLarge
from afterwit.text.cleaning import clean

MAX_NAME_LENGTH = 64
MAX_FILE_LENGTH = 100_000
MAX_FRONT_MATTER_LENGTH = 8_000

_PROCEDURE_HEADING = "## Procedure"
_PROCEDURE = re.compile(r"^## Procedure[ \t]*$", re.MULTILINE | re.IGNORECASE)
# That heading inside an instruction is escaped as Markdown does it, so that a skill is read back as it was written.
_BEFORE_HEADING = r"(?=\\*## Procedure[ \t]*$)"
_NEEDS_ESCAPE = re.compile(rf"^{_BEFORE_HEADING}", re.MULTILINE | re.IGNORECASE)
_ESCAPE = re.compile(rf"^\\{_BEFORE_HEADING}", re.MULTILINE | re.IGNORECASE)
_TITLE = re.compile(r"# +(\S.*)\n*")
# JSON's quoting is YAML's too, except for characters that a reader would change or refuse.
_UNSAFE_IN_YAML = re.compile("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class SkillFile:
    name: str
    title: str
    when_to_use: str
    instruction: str
    procedure: str | None = None
    license: str | None = None
    source_url: str | None = None


def slug(title: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """A valid skill name: lower case letters and digits with single hyphens."""
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", title.casefold()) if not unicodedata.combining(c))
    words = re.findall("[a-z0-9]+", unaccented)
    if not words or any(c.isalpha() and not c.isascii() for c in unaccented):
        # Titles that differ only in letters that a name cannot hold must not share one.
        words = [*(words or ["skill"]), f"{zlib.crc32(unaccented.encode(errors='replace')):08x}"]
    return "-".join(words)[:max_length].rstrip("-")


def front_matter(skill: SkillFile) -> dict[str, str | dict[str, str]]:
    fields: dict[str, str | dict[str, str]] = {"name": skill.name, "description": skill.when_to_use}
    if skill.license:
        fields["license"] = skill.license
    if skill.source_url:
        fields["metadata"] = {"source_url": skill.source_url}
    return fields


def render(skill: SkillFile) -> str:
    head = "".join(f"{key}: {_quoted(value)}\n" for key, value in front_matter(skill).items())
    body = [f"# {skill.title}", _NEEDS_ESCAPE.sub(r"\\", skill.instruction)]
    if skill.procedure:
        body += [_PROCEDURE_HEADING, skill.procedure]
    return f"---\n{head}---\n\n" + "\n\n".join(body) + "\n"


def parse(text: str) -> SkillFile:
    """The title is the opening heading, or else the name. What follows `## Procedure` is the procedure."""
    if len(text) > MAX_FILE_LENGTH:
        raise TooLarge(f"A SKILL.md may have at most {MAX_FILE_LENGTH:,} characters.")
    fields, body = _split(re.sub("\r\n?", "\n", clean(text)).lstrip("\ufeff").strip())
    name, description = _text(fields, "name"), _text(fields, "description")
    heading = _TITLE.match(body)
    title = heading[1].strip() if heading else name
    if not title or not description:
        raise Invalid("The front matter of a SKILL.md needs a `name` and a `description`.")
    instruction, *procedure = _PROCEDURE.split(body[heading.end() :] if heading else body, maxsplit=1)
    metadata = fields.get("metadata")
    return SkillFile(
        name=slug(name or title),
        title=title,
        when_to_use=description,
        instruction=_ESCAPE.sub("", instruction).strip(),
        procedure="".join(procedure).strip() or None,
        license=_text(fields, "license"),
        source_url=_text(metadata, "source_url") if isinstance(metadata, dict) else None,
    )


def _quoted(value: str | dict[str, str]) -> str:
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _split(text: str) -> tuple[dict[str, object], str]:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler()
    try:
        if not handler.detect(text):
            raise ValueError
        head, body = handler.split(text)
    except ValueError:
        raise Invalid("A SKILL.md starts with front matter between two `---` lines.") from None
    if len(head) > MAX_FRONT_MATTER_LENGTH:
        raise TooLarge(f"The front matter of a SKILL.md may have at most {MAX_FRONT_MATTER_LENGTH:,} characters.")
    try:
        # The base loader keeps `no` and `1.10` as text, and expands no merge keys.
        fields = yaml.load(head.replace("\N{NO-BREAK SPACE}", " "), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise Invalid(f"The front matter is not valid YAML{where}. Put quotes around a value with a colon.") from None
    if not isinstance(fields, dict):
        raise Invalid("The front matter must be `key: value` lines.")
    return {key.casefold(): value for key, value in fields.items()}, body.strip()


def _text(fields: dict[str, object], key: str) -> str | None:
    value = fields.get(key, "")
    if not isinstance(value, str):
        raise Invalid(f"`{key}` in the front matter must be text. Put quotes around it.")
    return clean(value).strip() or None

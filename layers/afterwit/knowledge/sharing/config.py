"""A shared folder's config.json: its categories and entities. Whatever else is in it survives a rewrite."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ValidationError

from afterwit.errors import Invalid
from afterwit.graph.names import canonical_id
from afterwit.knowledge.categories import Category
from afterwit.knowledge.sharing.document import SharedEntity
from afterwit.text.cleaning import clean_json

VERSION = 2


class _ListedEntity(SharedEntity):
    id: str


class _Known(BaseModel):
    categories: list[Category] = []
    entities: list[_ListedEntity] = []


class Config:
    def __init__(self, text: str = "{}") -> None:
        try:
            self._raw: dict[str, Any] = clean_json(json.loads(text))
            known = _Known.model_validate(self._raw)
        except ValidationError as error:
            fault = error.errors()[0]
            raise Invalid(f"config.json: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None
        except (ValueError, RecursionError) as error:
            raise Invalid(f"config.json is not valid JSON: {error}.") from None
        self.categories = {category.id: category for category in known.categories}
        self._by_id = {each.id: SharedEntity(**each.model_dump(exclude={"id"})) for each in known.entities}
        self._by_name = {canonical_id(alias): each for each in self._by_id.values() for alias in each.aliases}
        self._by_name |= {canonical_id(each.label): each for each in self._by_id.values()}

    def entities_named(self, ids: list[str], labels: list[str]) -> list[SharedEntity]:
        """The entities that a file names, by id or by label, each once."""
        found = [self._by_id[each] for each in ids if each in self._by_id]
        found += [
            self._by_name.get(canonical_id(label)) or SharedEntity(label=label)
            for label in labels or (ids if not found else [])
        ]
        return [entity for _, entity in sorted({canonical_id(each.label): each for each in reversed(found)}.items())]

    def rewritten(self, categories: Iterable[Category], entities: Iterable[SharedEntity], dropped: set[str]) -> str:
        """The file's text with these added or brought up to date. `dropped` has the ids of entities to take out."""
        kept = [each for each in self._raw.get("entities", []) if canonical_id(each["label"]) not in dropped]
        listed = {canonical_id(each["label"]): each for each in kept}
        for entity in entities:
            key = canonical_id(entity.label)
            before = listed.get(key, {"id": key})
            aliases = sorted({*before.get("aliases", []), *entity.aliases})
            listed[key] = before | entity.model_dump() | {"aliases": aliases}
        filed = {each["id"]: each for each in self._raw.get("categories", [])}
        for category in categories:
            filed[category.id] = filed.get(category.id, {}) | category.model_dump(exclude_none=True)
        sections = {
            "categories": [filed[key] for key in sorted(filed)],
            "entities": [listed[key] for key in sorted(listed)],
        }
        return json.dumps({"version": VERSION} | self._raw | sections, indent=2, ensure_ascii=False) + "\n"

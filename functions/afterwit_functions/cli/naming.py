"""Lets people type a name where the API takes an id."""

from uuid import UUID

from afterwit.errors import AfterwitError
from afterwit_functions.cli.api import Api


def id_of(api: Api, path: str, typed: str, what: str, field: str = "name") -> str:
    """The id of the one item of the list at `path` whose `field` is this, in any letter case. An id passes as it is."""
    try:
        return str(UUID(typed))
    except ValueError:
        wanted = typed.strip().casefold()
    found = [item["id"] for item in api.items(path) if item[field].casefold() == wanted]
    if not found:
        raise AfterwitError(f"There is no {what} called {typed!r}.")
    if len(found) > 1:
        raise AfterwitError(f"More than one {what} is called {typed!r}. Give its id: {', '.join(found)}.")
    return str(found[0])

from typing import Annotated
from urllib.parse import unquote

from aws_lambda_powertools.event_handler.openapi.params import Body
from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

from afterwit.knowledge import forgetting
from afterwit.knowledge.forgetting import BulkForget, Forgotten, Manner
from afterwit.sessions import catalogue
from afterwit.sessions.views import SessionView
from afterwit_functions.admin.common import SignedIn, transaction

router = APIGatewayHttpRouter()


@router.delete("/api/sessions/<session_id>")
def forget_session(
    caller: SignedIn,
    session_id: str,
    body: Annotated[Manner | None, Body()] = None,
    hard: bool = False,
    purge_shared: bool = False,
) -> Forgotten:
    """Forget a session. The options may come in the query or in the body."""
    sent = body or Manner()
    manner = Manner(hard=hard or sent.hard, purge_shared=purge_shared or sent.purge_shared)
    with transaction(caller) as tx:
        return forgetting.forget(tx, caller, unquote(session_id), manner)


@router.post("/api/sessions/forget")
def forget_sessions(caller: SignedIn, body: BulkForget) -> Forgotten:
    """Forget the sessions of a project, a category or an agent."""
    with transaction(caller) as tx:
        return forgetting.forget_matching(tx, caller, body)


@router.post("/api/sessions/<session_id>/restore")
def restore_session(caller: SignedIn, session_id: str) -> SessionView:
    """Bring back a session that was softly forgotten, with its units."""
    with transaction(caller) as tx:
        forgetting.restore(tx, caller, unquote(session_id))
        return SessionView.of(catalogue.find(tx, caller, unquote(session_id)))

"""Cognito's trigger. Its access tokens lack the e-mail address by which a person is bound to a member."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from afterwit_functions.observability import observed


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    person = event["request"]["userAttributes"]
    claims = {"email": person["email"], "email_verified": person.get("email_verified") == "true"}
    details = {"accessTokenGeneration": {"claimsToAddOrOverride": claims}}
    return event | {"response": {"claimsAndScopeOverrideDetails": details}}

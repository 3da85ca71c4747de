"""An optional Cognito user pool, for operators who have no OAuth issuer."""

from aws_cdk import CfnResource, RemovalPolicy
from aws_cdk import aws_cognito as cognito
from constructs import Construct

from infra.config import CognitoPool
from infra.function import Code, Function
from infra.nag import acknowledge


class Cognito(Construct):
    def __init__(self, scope: Construct, config: CognitoPool, code: Code) -> None:
        super().__init__(scope, "Cognito")
        self.pool = cognito.UserPool(
            self,
            "Pool",
            feature_plan=cognito.FeaturePlan.ESSENTIALS,
            self_sign_up_enabled=False,
            sign_in_aliases=cognito.SignInAliases(email=True),
            sign_in_case_sensitive=False,
            keep_original=cognito.KeepOriginalAttrs(email=True),
            account_recovery=cognito.AccountRecovery.EMAIL_ONLY,
            mfa=cognito.Mfa.REQUIRED,
            mfa_second_factor=cognito.MfaSecondFactor(otp=True, sms=False),
            password_policy=cognito.PasswordPolicy(
                min_length=12, require_digits=True, require_lowercase=True, require_symbols=True, require_uppercase=True
            ),
            removal_policy=RemovalPolicy.RETAIN,
        )
        reason = "Threat protection needs the Plus plan. Sign-up is closed and MFA is required."
        acknowledge(self.pool, "AwsSolutions-COG8", reason)
        claims = Function(self, "TokenClaims", module="aws.token_claims", code=code, network=None, seconds=5)
        self.pool.add_trigger(
            cognito.UserPoolOperation.PRE_TOKEN_GENERATION_CONFIG, claims.live, cognito.LambdaVersion.V2_0
        )
        # Only managed login puts the resource that a client asks for into the token's audience.
        self.pool.add_domain(
            "Domain",
            cognito_domain=cognito.CognitoDomainOptions(domain_prefix=config.domain_prefix),
            managed_login_version=cognito.ManagedLoginVersion.NEWER_MANAGED_LOGIN,
        )
        self.client_id = self._client(config)

    def _client(self, config: CognitoPool) -> str:
        oauth = cognito.OAuthSettings(
            flows=cognito.OAuthFlows(authorization_code_grant=True),
            scopes=[cognito.OAuthScope.OPENID, cognito.OAuthScope.EMAIL, cognito.OAuthScope.PROFILE],
            callback_urls=config.callback_urls,
        )
        client_id = self.pool.add_client("Client", o_auth=oauth, prevent_user_existence_errors=True).user_pool_client_id
        pool_id = self.pool.user_pool_id
        cognito.CfnManagedLoginBranding(
            self, "Branding", user_pool_id=pool_id, client_id=client_id, use_cognito_provided_values=True
        )
        if config.client_metadata_urls:
            policy = {"PolicyName": "MCP clients", "URLPatterns": config.client_metadata_urls}
            properties = {"UserPoolId": pool_id, "ClientId": client_id, **policy}
            resource = CfnResource(self, "ClientMetadata", type="AWS::Cognito::CIMDPolicy", properties=properties)
            acknowledge(resource, "CloudFormation-Validate::F3006", "CloudFormation has this type, and CDK not yet.")
        return client_id

"""Runs the migrations during a deploy. The functions that serve wait for it, and a failure stops the deploy."""

from aws_cdk import Duration, triggers
from constructs import Construct

from infra.database import Database
from infra.function import Code, Function
from infra.network import Network

SECONDS = 13 * 60  # CDK's trigger, itself a Lambda function, has 15 minutes and must outlast this.


class Migration(Construct):
    def __init__(self, scope: Construct, code: Code, network: Network, database: Database) -> None:
        super().__init__(scope, "Migration")
        migrate = Function(self, "Migrate", module="migrate", code=code, network=network, seconds=SECONDS)
        migrate.configure(database.direct_environment)
        migrate.read_secret("AFTERWIT_DATABASE_SECRET_ARN", database.runtime_secret.secret_arn)
        migrate.read_secret("AFTERWIT_OWNER_SECRET_ARN", database.owner_secret.secret_arn)
        self.trigger = triggers.Trigger(
            self,
            "Trigger",
            handler=migrate.function,
            timeout=Duration.seconds(SECONDS + 30),
            # The whole network, because the secrets are read through its NAT gateway.
            execute_after=[network, database.cluster, database.firewall],
        )
        database.rotate_after(self.trigger)

"""One retention for every log group."""

from aws_cdk import RemovalPolicy
from aws_cdk import aws_logs as logs
from constructs import Construct

RETENTION = logs.RetentionDays.THREE_MONTHS


def log_group(scope: Construct, name: str) -> logs.LogGroup:
    # Kept even on a rollback, when the logs are what explains the failure.
    return logs.LogGroup(scope, name, retention=RETENTION, removal_policy=RemovalPolicy.RETAIN)

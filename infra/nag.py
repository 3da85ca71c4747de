"""Exceptions to cdk-nag's AwsSolutions pack and to CDK's own checks. Each stands beside the resource that needs it."""

from aws_cdk import Acknowledgment, Validations
from constructs import IConstruct


def acknowledge(scope: IConstruct, rule: str, reason: str) -> None:
    Validations.of(scope).acknowledge(Acknowledgment(id=rule, reason=reason))

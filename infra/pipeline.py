"""The state machine that distils one workspace's sessions: segment, promote and prune, each until it is done."""

from aws_cdk import Duration
from aws_cdk import aws_stepfunctions as sfn
from aws_cdk import aws_stepfunctions_tasks as tasks
from constructs import Construct

from infra.function import Function, Runtime
from infra.logs import log_group
from infra.nag import acknowledge

STAGE_SECONDS = 300
MAX_RETRIES = 4


class Pipeline(Construct):
    def __init__(self, scope: Construct, runtime: Runtime, concurrency: int | None) -> None:
        super().__init__(scope, "Pipeline")
        self.segment, self.promote, self.prune = (
            runtime.function(self, stage, seconds=STAGE_SECONDS, reserved_concurrent_executions=concurrency)
            for stage in ("segment", "promote", "prune")
        )
        failed = sfn.Fail(self, "Failed", error="RunFailed")
        mark_failed = self._task("Mark failed", self.prune)  # Given an error, prune only ends the run.
        mark_failed.next(failed)

        start: sfn.State = sfn.Succeed(self, "Succeeded")
        for stage in (self.prune, self.promote, self.segment):
            task = self._task(f"{stage.node.id} a batch", stage).add_catch(mark_failed, result_path="$.error")
            is_done = sfn.Choice(self, f"{stage.node.id} done?")
            task.next(is_done.when(sfn.Condition.boolean_equals("$.done", True), start).otherwise(task))
            start = task

        self.machine = sfn.StateMachine(
            self,
            "Machine",
            definition_body=sfn.DefinitionBody.from_chainable(start),
            logs=sfn.LogOptions(destination=log_group(self, "Logs"), level=sfn.LogLevel.ALL),
            tracing_enabled=True,
        )
        acknowledge(
            self.machine, "AwsSolutions-IAM5[Resource::*]", "Log delivery and X-Ray take no resource in a policy."
        )

    def start_from(self, function: Function) -> None:
        function.configure({"AFTERWIT_PIPELINE_ARN": self.machine.state_machine_arn})
        function.allow("states:StartExecution", on=[self.machine.state_machine_arn])

    def _task(self, name: str, stage: Function) -> tasks.LambdaInvoke:
        task = tasks.LambdaInvoke(
            self, name, lambda_function=stage.live, payload_response_only=True, retry_on_service_exceptions=False
        )
        # Waiting for a turn is no failure. This lasts 25 minutes at most, which is within the run's lease.
        task.add_retry(
            errors=["Lambda.TooManyRequestsException"],
            interval=Duration.seconds(5),
            max_delay=Duration.minutes(2),
            max_attempts=16,
            jitter_strategy=sfn.JitterType.FULL,
        )
        # A stage can be repeated, so every error is retried: after 2, 8, 32 and 128 s, which outlasts a failover.
        task.add_retry(errors=[sfn.Errors.ALL], interval=Duration.seconds(2), backoff_rate=4, max_attempts=MAX_RETRIES)
        return task

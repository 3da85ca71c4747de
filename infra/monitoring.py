"""A dashboard, and alarms that go to one SNS topic."""

from collections.abc import Sequence

from aws_cdk import Aws, Duration, Stack
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_iam as iam
from aws_cdk import aws_sns as sns
from aws_cdk.aws_cloudwatch_actions import SnsAction
from aws_cdk.aws_sns_subscriptions import EmailSubscription
from constructs import Construct

from afterwit_functions.observability import SERVICE, Metric
from infra.api import Api
from infra.database import Database
from infra.function import Function
from infra.pipeline import Pipeline
from infra.worker import Worker


class Monitoring(Construct):
    def __init__(self, scope: Construct, email: str | None) -> None:
        super().__init__(scope, "Monitoring")
        self.dashboard = cloudwatch.Dashboard(self, "Dashboard")
        self.topic = sns.Topic(self, "Alarms", enforce_ssl=True)
        # Requiring TLS replaces the topic's default policy, which is what let CloudWatch publish.
        self.topic.add_to_resource_policy(
            iam.PolicyStatement(
                principals=[iam.ServicePrincipal("cloudwatch.amazonaws.com")],
                actions=["sns:Publish"],
                resources=[self.topic.topic_arn],
                conditions={"StringEquals": {"aws:SourceAccount": Aws.ACCOUNT_ID}},
            )
        )
        if email:
            self.topic.add_subscription(EmailSubscription(email))

    def watch_api(self, api: Api) -> None:
        errors = api.http.metric_server_error()
        self._alarm("ServerErrors", errors, 5, "The API answers with 5xx.")
        self._row(
            {
                "Requests": [api.http.metric_count(), api.http.metric_client_error(), errors],
                "Latency": [api.http.metric_latency(statistic=statistic) for statistic in ("p50", "p99")],
                "Tool calls": [self._own(Metric.TOOL_CALLS), self._own(Metric.FAILED_TOOL_CALLS)],
            }
        )

    def watch_functions(self, functions: Sequence[Function]) -> None:
        named = {function.node.id: function.function for function in functions}
        errors = [function.metric_errors(label=name) for name, function in named.items()]
        throttles = [function.metric_throttles(label=name) for name, function in named.items()]
        self._alarm("FunctionErrors", _total(errors), 1, "A function failed or timed out.")
        self._alarm("FunctionThrottles", _total(throttles), 1, "A function has reached its concurrency limit.")
        durations = [function.metric_duration(label=name, statistic="p99") for name, function in named.items()]
        self._row({"Function errors": errors, "Function throttles": throttles, "Function duration, p99": durations})

    def watch_runs(self, workers: Sequence[Worker], pipeline: Pipeline) -> None:
        dead = [each.dead_letters.metric_approximate_number_of_messages_visible(label=each.name) for each in workers]
        waits = [each.queue.metric_approximate_age_of_oldest_message(label=each.name) for each in workers]
        failures = [pipeline.machine.metric_failed(), pipeline.machine.metric_timed_out()]
        self._alarm("DeadLetters", _total(dead), 1, "A run or a schedule's tick was given up.")
        self._alarm("FailedExecutions", _total(failures), 1, "The segment, promote and prune pipeline failed.")
        self._alarm("FailedMessages", self._own(Metric.FAILED_MESSAGES), 1, "A run met a bug or an outage.")
        runs = [self._own(Metric.RUNS), self._own(Metric.FAILED_RUNS), *failures]
        self._row({"Runs": runs, "Longest wait in a queue": waits, "Dead letters": dead})

    def watch_database(self, database: Database) -> None:
        cluster = database.cluster
        writer = {"DBClusterIdentifier": cluster.cluster_identifier, "Role": "WRITER"}
        used = cluster.metric("ACUUtilization", statistic="Average", dimensions_map=writer)
        self._alarm("DatabaseCapacity", used, 90, "The database is near max_capacity.", periods=3)
        self._row(
            {
                "Database capacity used": [used],
                "Database connections": [cluster.metric_database_connections(statistic="Maximum")],
                "Database size": [cluster.metric_volume_bytes_used(period=Duration.hours(1))],
            }
        )

    def _own(self, metric: Metric) -> cloudwatch.Metric:
        return cloudwatch.Metric(
            namespace=Stack.of(self).stack_name,
            metric_name=metric.value,
            dimensions_map={"service": SERVICE},
            statistic="Sum",
        )

    def _alarm(self, name: str, metric: cloudwatch.IMetric, threshold: int, meaning: str, periods: int = 1) -> None:
        cloudwatch.Alarm(
            self,
            name,
            metric=metric,
            threshold=threshold,
            evaluation_periods=periods,
            alarm_description=meaning,
            treat_missing_data=cloudwatch.TreatMissingData.NOT_BREACHING,
        ).add_alarm_action(SnsAction(self.topic))

    def _row(self, graphs: dict[str, Sequence[cloudwatch.IMetric]]) -> None:
        self.dashboard.add_widgets(
            *(cloudwatch.GraphWidget(title=title, left=metrics, width=8) for title, metrics in graphs.items())
        )


def _total(metrics: Sequence[cloudwatch.IMetric]) -> cloudwatch.MathExpression:
    """One alarm can sum ten metrics at most."""
    terms = {f"m{number}": metric for number, metric in enumerate(metrics)}
    return cloudwatch.MathExpression(expression=f"SUM([{', '.join(terms)}])", using_metrics=terms)

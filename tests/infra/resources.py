"""Creates a template's secrets, key, queues and state machine in moto, each when something first refers to it."""

import json
from uuid import uuid4

import boto3

from tests.infra import aurora

REGION, ACCOUNT = "us-east-1", "123456789012"


class Resources:
    def __init__(self, template, database, url):
        self._template, self._database, self._url = template, database, url
        self._made = {
            "AWS::Region": {"Ref": REGION},
            "AWS::AccountId": {"Ref": ACCOUNT},
            "AWS::Partition": {"Ref": "aws"},
        }
        self._stand_ins = {}
        self.secrets, self.kms = boto3.client("secretsmanager"), boto3.client("kms")
        self.sqs, self.step_functions = boto3.client("sqs"), boto3.client("stepfunctions")

    def supply_secret(self, arn, value):
        """A secret that the operator made. moto chooses its own ARN, which then replaces the template's."""
        self._stand_ins[arn] = self.secrets.create_secret(Name=str(uuid4()), SecretString=value)["ARN"]

    def resolve(self, value):
        match value:
            case {"Ref": name}:
                return self._attributes(name)["Ref"]
            case {"Fn::GetAtt": [name, attribute]}:
                return self._attributes(name)[attribute]
            case {"Fn::Join": [separator, parts]}:
                return separator.join(self.resolve(parts))
            case dict():
                return {key: self.resolve(item) for key, item in value.items()}
            case list():
                return [self.resolve(item) for item in value]
        return self._stand_ins.get(value, value)

    def read_secret(self, reference):
        return self.secrets.get_secret_value(SecretId=self.resolve(reference))["SecretString"]

    def _attributes(self, name):
        if name not in self._made:
            resource = self._template.resources[name]
            self._made[name] = self._create(name, resource["Type"].removeprefix("AWS::"), resource["Properties"])
        return self._made[name]

    def _create(self, name, kind, properties):
        match kind:
            case "SecretsManager::Secret":
                return {"Ref": self._secret(name, self.resolve(properties["GenerateSecretString"]))}
            case "SecretsManager::SecretTargetAttachment":
                arn = self.resolve(properties["SecretId"])
                login = json.loads(self.read_secret(arn)) | {"host": aurora.HOST, "port": self._database.port}
                self.secrets.put_secret_value(SecretId=arn, SecretString=json.dumps(login))
                return {"Ref": arn}
            case "KMS::Key":
                return {"Arn": self.kms.create_key()["KeyMetadata"]["Arn"]}
            case "SQS::Queue":
                url = self.sqs.create_queue(QueueName=name)["QueueUrl"]
                return {"Ref": url, "Arn": f"arn:aws:sqs:{REGION}:{ACCOUNT}:{name}"}
            case "StepFunctions::StateMachine":
                definition, role = self.resolve(properties["DefinitionString"]), f"arn:aws:iam::{ACCOUNT}:role/{name}"
                made = self.step_functions.create_state_machine(name=name, definition=definition, roleArn=role)
                return {"Ref": made["stateMachineArn"]}
            case "Lambda::Alias":
                return {
                    "Ref": f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:{self._template.behind({'Ref': name})}:live"
                }
            case "RDS::DBCluster":
                return {"Endpoint.Address": aurora.HOST}
            case "ApiGatewayV2::Api":
                return {"ApiEndpoint": self._url}
            case "Logs::LogGroup":
                return {"Arn": f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{name}:*"}
        raise ValueError(f"Say here what stands in for {kind}.")

    def _secret(self, name, recipe):
        value = self.secrets.get_random_password(
            PasswordLength=recipe["PasswordLength"],
            ExcludeCharacters=recipe.get("ExcludeCharacters", ""),
            ExcludePunctuation=recipe.get("ExcludePunctuation", False),
        )["RandomPassword"]
        if "SecretStringTemplate" in recipe:
            value = json.dumps(json.loads(recipe["SecretStringTemplate"]) | {recipe["GenerateStringKey"]: value})
        return self.secrets.create_secret(Name=name, SecretString=value)["ARN"]

"""Reads a synthesized template."""

import json


def listed(value):
    return value if isinstance(value, list) else [value]


class Template:
    def __init__(self, path):
        self.path = path
        document = json.loads(path.read_text())
        self.resources, self.outputs = document["Resources"], document["Outputs"]

    def named(self, kind):
        return {name: resource for name, resource in self.resources.items() if resource["Type"].endswith(f"::{kind}")}

    def all(self, kind):
        return [resource["Properties"] for resource in self.named(kind).values()]

    def one(self, kind):
        [properties] = self.all(kind)
        return properties

    def target(self, reference):
        """The properties of the resource that a Ref or a GetAtt points to."""
        return self.resources[reference.get("Ref") or reference["Fn::GetAtt"][0]]["Properties"]

    @property
    def functions(self):
        """Our own functions' resources, by the module of their handler."""
        return {
            module_of(resource["Properties"]): resource
            for resource in self.named("Lambda::Function").values()
            if resource["Properties"]["Handler"].startswith("afterwit_functions.")
        }

    def behind(self, alias):
        return module_of(self.target(self.target(alias)["FunctionName"]))

    def environment(self, module):
        return self.functions[module]["Properties"]["Environment"]["Variables"]

    def statements(self, module):
        role = {"Ref": self.functions[module]["Properties"]["Role"]["Fn::GetAtt"][0]}
        assert "ManagedPolicyArns" not in self.target(role)
        policies = [policy["PolicyDocument"] for policy in self.all("IAM::Policy") if role in policy["Roles"]]
        return [statement for policy in policies for statement in policy["Statement"]]

    def who_may(self, action, resource=""):
        """The functions that are allowed an action on a resource whose reference contains `resource`."""
        return {
            module
            for module in self.functions
            for statement in self.statements(module)
            if statement["Effect"] == "Allow"
            and action in listed(statement["Action"])
            and resource in json.dumps(statement["Resource"])
        }


def module_of(function):
    return function["Handler"].removeprefix("afterwit_functions.").removesuffix(".handler")

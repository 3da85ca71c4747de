"""A small API whose things nest three deep, for tests of the graph."""

import pytest


def _operation(name, result, *path_parameters, many=False):
    schema = {"$ref": f"#/components/schemas/{result}"}
    if many:
        schema = {"properties": {"data": {"type": "array", "items": schema}, "next_cursor": {"type": "string"}}}
    return {
        "operationId": name,
        "parameters": [{"name": each, "in": "path", "schema": {"type": "string"}} for each in path_parameters],
        "responses": {"200": {"description": "Done", "content": {"application/json": {"schema": schema}}}},
    }


def _thing(*fields):
    return {"type": "object", "properties": {field: {"type": "string"} for field in fields}}


BILLING_API = {
    "openapi": "3.0.3",
    "paths": {
        "/customers/{id}": {
            "get": _operation("getCustomer", "Customer", "id"),
            "delete": _operation("deleteCustomer", "Customer", "id"),
        },
        "/customers": {
            "post": _operation("createCustomer", "Customer"),
            "get": _operation("listCustomers", "Customer", many=True),
        },
        "/customers/{customerId}/invoices": {
            "get": _operation("listCustomerInvoices", "Invoice", "customerId", many=True)
        },
        "/invoices/{invoice_number}/payments": {
            "get": _operation("listPayments", "Payment", "invoice_number", many=True)
        },
        "/exports": {"post": _operation("createExport", "Export")},
        "/exports/{exportId}": {"get": _operation("getExport", "Export", "exportId")},
    },
    "components": {
        "schemas": {
            "Customer": _thing("id", "name"),
            "Invoice": _thing("number", "total"),
            "Payment": _thing("id", "amount"),
            "Export": _thing("id", "url"),
        }
    },
}


@pytest.fixture
def billing(admin, http_upstream):
    return http_upstream.connect(admin, BILLING_API)

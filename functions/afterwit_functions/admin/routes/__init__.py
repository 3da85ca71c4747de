"""One module a feature, each with a `router`. Routes validate, open a transaction, call the domain and return."""

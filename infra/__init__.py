"""The CDK app that deploys Afterwit to AWS."""

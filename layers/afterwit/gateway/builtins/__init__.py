"""The tools that Afterwit itself offers on every server. Each module lists its own as `TOOLS`."""

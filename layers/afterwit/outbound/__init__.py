"""The only place that dials an address which a tenant supplied."""

"""The REST API. Bodies and queries are msgspec types, from which the OpenAPI schema follows."""

"""The protocol's specs, generated from its types: JSON Schema, OpenAPI and AsyncAPI."""

"""The Dixit wire protocol. Each version is a package of its own: import `dixit_protocol.v1`."""

SUPPORTED_PROTOCOLS = (1,)

"""The WebSocket: its conversation, its cursor into the log, and its writes."""

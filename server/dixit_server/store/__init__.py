"""SQL: the event log, what is kept beside it, and the migrations."""

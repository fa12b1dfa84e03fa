"""An event-sourced Dixit server."""

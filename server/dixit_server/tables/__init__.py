"""Live games: one queue each, with their followers, timers and bots."""

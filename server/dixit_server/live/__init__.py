"""Games in this node's memory: one queue each, with their subscribers and alarms."""

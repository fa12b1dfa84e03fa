"""The game itself: state, stored events, `decide`, `evolve`, and who sees what. No I/O."""

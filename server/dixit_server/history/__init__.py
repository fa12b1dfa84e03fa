"""A game's log as a value: its entries, tokens and due times, and drafts of more. No SQL."""

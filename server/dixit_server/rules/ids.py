"""What a game's id looks like."""

ALPHABET = "23456789abcdefghjkmnpqrstvwxyz"  # no 0/o, 1/i/l or u/v
ID_LENGTH = 12  # 58 bits


def is_game_id(text: str) -> bool:
    return len(text) == ID_LENGTH and not text.strip(ALPHABET)

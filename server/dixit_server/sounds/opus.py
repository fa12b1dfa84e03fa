"""The length of an Opus packet, from its first bytes (RFC 6716, section 3.1)."""

_FRAME_MILLISECONDS = (10, 20, 40, 60) * 3 + (10, 20) * 2 + (2.5, 5, 10, 20) * 4


def packet_seconds(packet: bytes) -> float:
    if not packet:
        return 0
    code = packet[0] & 3
    frames = packet[1] & 0x3F if code == 3 else (1, 2, 2)[code]
    return frames * _FRAME_MILLISECONDS[packet[0] >> 3] / 1000

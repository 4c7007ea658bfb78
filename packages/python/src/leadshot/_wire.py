"""Protobuf's length-delimited fields, for arrays and for messages that have no class here."""


def field_header(number: int, length: int) -> bytes:
    """Returns what goes before a field's bytes. Its number must be below 16."""
    header = bytearray([number << 3 | 2])
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    header.append(length)
    return bytes(header)


def find_fields(message: memoryview, number: int) -> list[memoryview]:
    """Returns a view of each length-delimited field with that number."""
    found, at = [], 0
    while at < len(message):
        tag, at = _read_varint(message, at)
        if tag & 7 in (1, 5):
            at += 8 if tag & 7 == 1 else 4
            continue
        value, at = _read_varint(message, at)
        if tag & 7 == 2:
            if tag >> 3 == number:
                found.append(message[at : at + value])
            at += value
    return found


def _read_varint(message: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    return 0, len(message)

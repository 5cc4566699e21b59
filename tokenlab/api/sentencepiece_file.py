"""Reading a SentencePiece .model file without its library, which a browser may not have."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tokenlab.data.cache import fetch_file
from tokenlab.data.vocabularies import VOCABULARIES


@dataclass(slots=True)
class Entry:
    """One piece. The names and numbers are the library's."""

    NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6

    piece: str
    score: float
    type: int


def entries_in(model: bytes) -> list[Entry]:
    return [_entry(value) for number, value in _fields(model) if number == 1]


def _entry(message: bytes) -> Entry:
    # Most entries are a piece and then a score. It is quicker to read those directly.
    if message[0] == 0x0A and message[1] == len(message) - 7 < 0x80 and message[-5] == 0x15:
        return Entry(message[2:-5].decode(), struct.unpack("<f", message[-4:])[0], Entry.NORMAL)
    row = dict(_fields(message))
    return Entry(row[1].decode(), row.get(2, 0.0), row.get(3, Entry.NORMAL))


def published_entries(name: str) -> list[Entry]:
    """The entries of the maker's file, and then the tokens that the language model adds."""
    added = VOCABULARIES[name].special_tokens
    controls = [Entry(token, 0.0, Entry.CONTROL) for token in sorted(added, key=added.__getitem__)]
    return entries_in(fetch_file(name).read_bytes()) + controls


def character_map_in(model: bytes) -> bytes:
    """The table of the model's normalizer."""
    return dict(_fields(dict(_fields(model))[3]))[2]


def normalised(character_map: bytes, text: str) -> str:
    """What the library's normalizer gives: the table applied, extra spaces removed, ▁ added.

    The table is a trie of the byte strings to replace, as a "double array", and then their
    replacements, each ended by a zero byte.
    """
    end = 4 + int.from_bytes(character_map[:4], "little")
    trie = memoryview(character_map)[4:end].cast("I")
    data, at, result = text.encode(), 0, bytearray()
    while at < len(data):
        node, after, replacement = _offset(trie[0]), at + 1, data[at : at + 1]
        for place in range(at, len(data)):
            unit = trie[node := node ^ data[place]]
            if unit & 0x800000FF != data[place]:
                break
            node ^= _offset(unit)
            if unit & 0x100:  # a string ends here. The longest one is replaced
                start = end + (trie[node] & 0x7FFFFFFF)
                after, replacement = place + 1, character_map[start : character_map.index(0, start)]
        result += replacement
        at = after
    return re.sub(" +", "▁", f" {result.decode()}").rstrip("▁")


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & 0x200 else 0)


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """Each field of a protobuf message, with its number: an int, a float or bytes."""
    at = 0
    while at < len(message):
        key, at = _integer(message, at)
        value: Any
        if key & 7 == 5:
            value, at = struct.unpack_from("<f", message, at)[0], at + 4
        else:
            value, at = _integer(message, at)
            if key & 7 == 2:  # then that was its length
                value, at = message[at : at + value], at + value
        yield key >> 3, value


def _integer(message: bytes, at: int) -> tuple[int, int]:
    """A number of 7 bits to a byte, and where it ends."""
    if message[at] < 0x80:
        return message[at], at + 1
    rest, end = _integer(message, at + 1)
    return rest << 7 | message[at] & 0x7F, end

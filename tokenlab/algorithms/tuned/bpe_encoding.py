"""BPE encoding that gives the same ids as `bpe`, in time proportional to the length of the text."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import filterfalse, repeat
from operator import add, iadd

from tokenlab.algorithms.bpe import Ranks, single_bytes
from tokenlab.algorithms.tuned.heap_merging import merge_by_rank

Ids = tuple[int, ...]  # not lists, which the garbage collector would keep inspecting
_BYTES = single_bytes(bytes(range(256)))
_NEVER = 2**63  # the rank of two neighbours that make no token
_SHORT = 40  # bytes
_WINDOW = 1024  # bytes merged at a time
_CACHE_BYTES = 30_000_000
_WORTH_SEAMS = 5_000  # characters. Fewer are merged sooner than numpy can load


class _Cache(dict[str, Ids]):
    """The ids of each pre-token. Looking up a new one encodes it, so a text needs one pass."""

    def __init__(self, ranks: Ranks) -> None:
        self.ranks, self.size = ranks, 0

    def __missing__(self, chunk: str) -> Ids:
        return self.remember(chunk, tuple(encode_chunk(chunk.encode(), self.ranks)))

    def remember(self, chunk: str, ids: Ids) -> Ids:
        self[chunk] = ids
        # In bytes, roughly: the dictionary's entry, the characters, and a pointer for each id.
        self.size += 200 + 4 * len(chunk) + 8 * len(ids)
        return ids


class Encoder:
    """Encodes lists of pre-tokens, and remembers the ids of those that it has seen."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        self._cache = _Cache(ranks)
        self._seen = 0  # characters in the pre-tokens that seams could have cut

    def encode(self, chunks: list[str]) -> list[int]:
        self._merge_between_seams(
            {c for c in filterfalse(str.isascii, chunks) if c not in self._cache}
        )
        ids: list[int] = reduce(iadd, map(self._cache.__getitem__, chunks), [])
        if self._cache.size > _CACHE_BYTES:
            self._cache = _Cache(self._ranks)
        return ids

    @cached_property
    def _cut_at_seams(self) -> Callable[[list[bytes]], list[list[bytes]]]:
        from tokenlab.algorithms.tuned.seams import Seams  # needs numpy

        return Seams(self._ranks).cut

    def _merge_between_seams(self, chunks: set[str]) -> None:
        """Only text outside ASCII has seams, and numpy finds them for all pre-tokens at once."""
        long = [chunk for chunk in chunks if chunk.encode() not in self._ranks]
        self._seen += sum(map(len, long))
        if long and self._seen > _WORTH_SEAMS:
            ids_of_piece = cache(partial(_merged_ids, self._ranks))
            all_pieces = self._cut_at_seams([chunk.encode() for chunk in long])
            for chunk, pieces in zip(long, all_pieces, strict=True):
                self._cache.remember(chunk, tuple(reduce(iadd, map(ids_of_piece, pieces), [])))


def encode_chunk(data: bytes, ranks: Ranks) -> list[int]:
    """The ids of one pre-token. A pre-token that is itself a token needs no merging."""
    return [ranks[data]] if data in ranks else list(_merged_ids(ranks, data))


def _merged_ids(ranks: Ranks, data: bytes) -> Ids:
    if len(data) <= _SHORT:
        tokens = _merge_short(data, ranks)
    elif len(data) <= _WINDOW:
        tokens = merge_by_rank(data, ranks)
    else:
        tokens = _merge_in_windows(data, ranks)
    return tuple(map(ranks.__getitem__, tokens))


def _merge_short(data: bytes, ranks: Ranks) -> list[bytes]:
    """`merge_by_rank` for a word, where `min` over a short list is quicker than a heap."""
    rank_of, tokens = ranks.get, list(map(_BYTES.__getitem__, data))
    joined = [*map(rank_of, map(add, tokens, tokens[1:]), repeat(_NEVER)), _NEVER]
    while (rank := min(joined)) != _NEVER:
        at = joined.index(rank)
        tokens[at] = token = tokens[at] + tokens.pop(at + 1)
        del joined[at]
        if at > 0:
            joined[at - 1] = rank_of(tokens[at - 1] + token, _NEVER)
        if at + 1 < len(tokens):
            joined[at] = rank_of(token + tokens[at + 1], _NEVER)
    return tokens


def _merge_in_windows(data: bytes, ranks: Ranks) -> list[bytes]:
    """`merge_by_rank` with a heap that stays small, however long the pre-token is.

    New bytes can change the tokens before them, so each window starts a few tokens back. If its
    first token comes out as before, no merge can cross into the tokens further back either.
    """
    merge = lru_cache(16)(partial(merge_by_rank, ranks=ranks))  # a long run repeats its windows
    tokens: list[bytes] = []
    for start in range(0, len(data), _WINDOW):
        back = 4
        while True:
            again = merge(b"".join(tokens[-back:]) + data[start : start + _WINDOW])
            if back >= len(tokens) or again[0] == tokens[-back]:
                break
            back *= 2
        tokens[-back:] = again
    return tokens

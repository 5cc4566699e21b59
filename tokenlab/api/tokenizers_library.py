"""Hugging Face's `tokenizers` behind the course's interface."""

import json
from collections.abc import Collection
from functools import lru_cache
from uuid import uuid4

import tokenizers

from tokenlab.algorithms.byte_alphabet import BYTE_OF, spell, unspell
from tokenlab.api.arguments import check_text
from tokenlab.api.base import Tokenizer
from tokenlab.api.partial_characters import REPLACEMENT, hide_byte_piece, hide_bytes, restore_bytes
from tokenlab.api.tokenizer_json import Json


class TokenizersLibrary(Tokenizer):
    """Any tokenizer.json, run by `tokenizers`. `document` is the file's parsed content."""

    def __init__(self, document: Json, name: str) -> None:
        self._document = document
        self._library = library = tokenizers.Tokenizer.from_str(json.dumps(document))
        if not library.get_vocab_size():
            raise ValueError("It has no tokens. Train it before you save it.")
        self.name = name
        self.vocab_size = max(library.get_vocab().values()) + 1
        self._added = library.get_added_tokens_decoder()
        self.special_tokens = {t.content: n for n, t in self._added.items() if t.special}
        model = document["model"]
        unknown = model.get("unk_token")
        self.unknown_id = library.token_to_id(unknown) if unknown else model.get("unk_id")
        self._steps = _decoder_steps(document.get("decoder"))
        self._spells_bytes = "ByteLevel" in self._steps
        # CLIP's words end in </w>, and its decoder leaves that for `transformers` to replace.
        is_left = set(self._steps) <= {"ByteLevel", "ByteFallback", "Fuse"}
        self._word_end: str = (model.get("end_of_word_suffix") or "") if is_left else ""

    def encode(
        self,
        text: str,
        *,
        allowed_special: Collection[str] = (),
        add_special_tokens: bool = False,
    ) -> list[int]:
        """The ids of `text`, with the options of `Tokenizer.encode`."""
        check_text(text)
        # The library finds the special tokens itself: a file has rules for the spaces beside them.
        encoder = _encoder(self, frozenset(self._allowed(allowed_special)))
        try:
            return encoder.encode(text, add_special_tokens=add_special_tokens).ids
        except Exception as error:  # `tokenizers` raises plain Exception
            raise ValueError(
                f"{self.name} cannot encode this text. Check that its file names an unknown "
                f"token that is in its vocabulary. Cause: {error}"
            ) from None

    def _encode_ordinary(self, text: str) -> list[int]:
        return self.encode(text)

    def _token(self, token_id: int) -> bytes | None:
        token = self._library.id_to_token(token_id)
        if token is None:
            return None
        spelled = (
            self._spells_bytes and token_id not in self._added and set(token) <= BYTE_OF.keys()
        )
        return unspell(token) if spelled else token.encode()

    def _decode(self, ids: list[int]) -> bytes:
        if self._spells_bytes:
            return self._decode_spelled(self._with_spaces(ids))
        decoder = self._library.decoder
        tokens = [token.decode() for token in self._with_spaces(ids)]
        if decoder is None:  # the library puts a space between all tokens
            return ("" if self._word_end else " ").join(tokens).encode()
        if REPLACEMENT in (text := decoder.decode(tokens)) and "ByteFallback" in self._steps:
            return restore_bytes(decoder.decode(list(map(hide_byte_piece, tokens))))
        return text.encode()

    def _decode_spelled(self, tokens: list[bytes]) -> bytes:
        if self._steps == ["ByteLevel"]:  # which only joins them
            return b"".join(tokens)
        decode = self._library.decoder.decode
        if REPLACEMENT in (text := decode(list(map(spell, tokens)))):
            return restore_bytes(decode([spell(hide_bytes(token)) for token in tokens]))
        return text.encode()

    def _with_spaces(self, ids: list[int]) -> list[bytes]:
        """The tokens, with a space for each mark of a word's end except the last."""
        token_of = {token_id: self.token_bytes(token_id) for token_id in set(ids)}
        tokens = [token_of[token_id] for token_id in ids]
        if not (end := self._word_end.encode()) or not tokens:
            return tokens
        spaced = [t.removesuffix(end) + b" " if t.endswith(end) else t for t in tokens[:-1]]
        return [*spaced, tokens[-1].removesuffix(end)]

    def _to_json(self) -> Json:
        return self._document


def _decoder_steps(decoder: Json | None) -> list[str]:
    if decoder is None:
        return []
    if "decoders" in decoder:
        return [step for part in decoder["decoders"] for step in _decoder_steps(part)]
    return [decoder.get("type", "")]


@lru_cache(maxsize=16)
def _encoder(tokenizer: TokenizersLibrary, allowed: frozenset[str]) -> tokenizers.Tokenizer:
    """A copy of the tokenizer in which text can spell only the `allowed` special tokens."""
    document = json.loads(tokenizer._library.to_str())
    model = document["model"]
    # A model matches whatever is in its vocabulary, so forbidden tokens get names that no text has.
    forbidden = tokenizer.special_tokens.keys() - allowed
    if tokenizer.unknown_id is not None:
        forbidden |= {str(tokenizer._library.id_to_token(tokenizer.unknown_id))} - allowed
    if model["type"] == "BPE":
        model["dropout"] = None  # it is for training, and would give other ids on each run
        if forbidden := {one for one in forbidden if one in model["vocab"] and len(one) > 1}:
            forbidden -= {token for pair in model["merges"] for token in (*pair, "".join(pair))}
    alias = {special: uuid4().hex for special in forbidden}
    if "unk_token" in model:
        model["unk_token"] = alias.get(model["unk_token"], model["unk_token"])
    if model["type"] == "Unigram":
        model["vocab"] = [[alias.get(piece, piece), score] for piece, score in model["vocab"]]
    else:
        model["vocab"] = {alias.get(piece, piece): n for piece, n in model["vocab"].items()}
    for added in document["added_tokens"]:
        added["special"] &= added["content"] not in allowed
        added["content"] = alias.get(added["content"], added["content"])
    encoder = tokenizers.Tokenizer.from_str(json.dumps(document))
    encoder.encode_special_tokens = True  # its name for "special text is ordinary text"
    encoder.no_truncation()
    encoder.no_padding()
    return encoder

"""`decode_bytes` on single ids, and `decode` with each kind of decoder."""

import pytest
import sentencepiece
import tokenizers
import transformers
from awkward import awkward_text
from hypothesis import given, strategies
from tokenizers import decoders, models, pre_tokenizers

import tokenlab
from tokenlab.api.loading import NAMES
from tokenlab.data.cache import fetch_file
from tokenlab.data.sources import SOURCES
from tokenlab.data.vocabularies import VOCABULARIES

RARE = "🦙𓀀\ufffd"
ALPHABET = sorted(pre_tokenizers.ByteLevel.alphabet())
BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]
FETCHED = [name for name in NAMES if SOURCES[name].when == "setup"]


def one_by_one(tokenizer, text):
    return [tokenizer.decode_bytes([token_id]) for token_id in tokenizer.encode(text)]


def loaded(theirs, folder):
    theirs.save(str(folder / "tokenizer.json"))
    return tokenlab.load(folder / "tokenizer.json")


def numbered(tokens):
    return {token: n for n, token in enumerate(tokens)}


def test_the_bytes_of_a_llama_under_mistral():
    mistral = tokenlab.load("mistral-v1")
    assert one_by_one(mistral, "🦙") == [b"", b"\xf0", b"\x9f", b"\xa6", b"\x99"]
    assert mistral.decode_bytes(mistral.encode("a b 🦙")[:-1]) == "a b 🦙".encode()[:-1]
    assert mistral.token_bytes(mistral.encode("🦙")[1]) == b"<0xF0>"


@pytest.mark.parametrize("name", FETCHED)
def test_the_bytes_of_single_ids_add_up_to_the_text(name):
    tokenizer = tokenlab.load(name)
    if tokenizer.unknown_id in tokenizer.encode(RARE):
        assert name in ("t5-small", "xlm-roberta-base", "bert-base-cased", "bert-base-uncased")
    else:
        assert b"".join(one_by_one(tokenizer, RARE)) == RARE.encode()


@pytest.mark.parametrize("name", ["gpt2", "mistral-v1", "t5-small", "bert-base-cased"])
def test_the_courses_classes_decode_single_ids_as_the_libraries_do(name):
    ours = getattr(tokenlab, VOCABULARIES[name].own_class).from_pretrained(name)
    theirs = tokenlab.load(name)
    for token_id in {*range(0, 1200), *range(0, ours.vocab_size, 37)} - {ours.unknown_id}:
        assert ours.decode_bytes([token_id]) == theirs.decode_bytes([token_id])


def test_whole_characters_decode_as_in_sentencepiece():
    library = sentencepiece.SentencePieceProcessor(str(fetch_file("mistral-v1")))

    @given(awkward_text)
    def same_text(text):
        ids = library.encode(text + "\ufffd 🦙" + text)
        assert tokenlab.load("mistral-v1").decode(ids) == library.decode(ids)

    same_text()


@pytest.mark.parametrize(
    "steps",
    [
        [decoders.ByteFallback()],
        [
            decoders.Replace("▁", " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", 1),
        ],
        [decoders.ByteFallback(), decoders.Metaspace()],
        [decoders.ByteLevel()],
        [decoders.ByteLevel(), decoders.Strip(" ", 1)],
    ],
    ids=range(5),
)
def test_part_of_a_character_gets_through_a_files_decoder(steps, tmp_path):
    if isinstance(steps[0], decoders.ByteLevel):
        theirs = tokenizers.Tokenizer(models.BPE(numbered(ALPHABET), []))
        theirs.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        theirs = tokenizers.Tokenizer(models.BPE(numbered(BYTE_PIECES), [], byte_fallback=True))
    theirs.decoder = decoders.Sequence(steps)
    ours = loaded(theirs, tmp_path)
    assert one_by_one(ours, RARE) == [bytes([byte]) for byte in RARE.encode()]
    ids = ours.encode(" é " + RARE)
    assert ours.decode(ids) == theirs.decode(ids)
    assert ours.decode_bytes(ids[:-1]) == theirs.decode(ids).encode()[:-1]


@pytest.mark.parametrize(
    "decoder",
    [
        None,
        decoders.BPEDecoder(),
        decoders.CTC(),
        decoders.Fuse(),
        decoders.Metaspace(),
        decoders.Replace("▁", " "),
        decoders.Strip("▁", 1),
        decoders.WordPiece(),
        decoders.Sequence([decoders.Sequence([decoders.Replace("a", "ByteLevel")])]),
    ],
    ids=lambda decoder: type(decoder).__name__,
)
def test_each_other_decoder_gives_the_librarys_text(decoder, tmp_path):
    tokens = ["a", "▁é", "##b", "c</w>", "|", "<pad>", ".", "<0xF0>", "\ufffd"]
    theirs = tokenizers.Tokenizer(models.WordLevel(numbered(tokens), "a"))
    theirs.add_special_tokens(["<s>"])
    theirs.decoder = decoder
    ours = loaded(theirs, tmp_path)

    @given(strategies.lists(strategies.integers(0, len(tokens))))
    def same_text(ids):
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False)

    same_text()


def test_clips_words_are_separated_by_spaces(tmp_path):
    merges = [("r", "e"), ("re", "d</w>"), ("c", "a"), ("ca", "t</w>")]
    tokens = [*ALPHABET, *(c + "</w>" for c in ALPHABET), *map("".join, merges)]
    vocab = numbered([*tokens, "<|startoftext|>", "<|endoftext|>"])
    theirs = transformers.CLIPTokenizer(vocab=vocab, merges=merges)
    theirs.save_pretrained(tmp_path)
    for ours in map(tokenlab.load, [tmp_path, tmp_path / "tokenizer.json"]):
        assert ours.tokens("a red cat") == ["a</w>", "red</w>", "cat</w>"]
        assert ours.decode(ours.encode("a red cat")) == "a red cat"
        assert b"".join(one_by_one(ours, "🦙")) == "🦙".encode()
        for text in ["", "A café, 🦙!", "a </w> b"]:
            ids = theirs(text).input_ids
            assert ours.encode(text, add_special_tokens=True) == ids
            assert ours.decode(ids) == theirs.decode(ids)


@pytest.mark.parametrize("decoder", [None, decoders.Fuse(), decoders.BPEDecoder("@")])
def test_the_end_of_a_word_is_a_space_with_other_decoders_too(decoder, tmp_path):
    theirs = tokenizers.Tokenizer(models.BPE(numbered(["a", "b@"]), [], end_of_word_suffix="@"))
    theirs.pre_tokenizer, theirs.decoder = pre_tokenizers.Whitespace(), decoder
    ours = loaded(theirs, tmp_path)
    assert ours.decode(ours.encode("ab aab")) == "ab aab"

"""A model's folder whose settings can change the ids. `transformers` reads it, by its own rules."""

from pathlib import Path

from tokenlab.api.model_files import SETTINGS_FILES, tokenizer_files_in


def settings_in(folder: Path) -> list[str]:
    return [name for name in SETTINGS_FILES if (folder / name).is_file()]


def as_transformers_reads(folder: Path, name: str) -> bytes:
    """The tokenizer.json of what `AutoTokenizer` builds from the folder. No code in it is run."""
    from transformers import AutoTokenizer

    try:
        built = AutoTokenizer.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False
        )
    except Exception as error:  # it raises errors of many kinds
        cause = " ".join(str(error).split())[:300]
        raise _refusal(folder, name, f"which could not read it: {cause!r}.") from None
    if not hasattr(built, "backend_tokenizer"):
        cause = f"whose {type(built).__name__} has rules that no tokenizer.json can hold."
        raise _refusal(folder, name, cause)
    # Where it finds no vocabulary, it makes one of the special tokens and at most a space.
    if built.get_vocab().keys() <= {*built.get_added_vocab(), "▁"}:
        raise _refusal(folder, name, "which found no vocabulary in it.")
    return built.backend_tokenizer.to_str().encode()


def _refusal(folder: Path, name: str, cause: str) -> ValueError:
    message = (
        f"{name} has settings that can change its ids, in {', '.join(settings_in(folder))}. "
        f"Such a model is read by `transformers`, {cause}"
    )
    if files := tokenizer_files_in(folder):
        message += f" For the ids of one file alone, without these settings, name it: {files[0]}"
    return ValueError(message)

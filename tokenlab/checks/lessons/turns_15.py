"""What the learner writes in lesson 15: a prompt that cannot be forged, and the test of that."""

from collections.abc import Callable
from random import Random
from typing import Any

from tokenlab.checks.exercise import Case, Exercise, Mistake

_Chat = list[dict[str, str]]
_Encode = Callable[[str], list[Any]]


def whole(text: str) -> list[str]:
    """Stands in for `encode`, and returns its whole text as one token."""
    return [text]


def one_id_for_each_byte_of_the_text(text: str) -> list[int]:
    """An encoder without merges, whose ids are the bytes of UTF-8."""
    return list(text.encode())


def _chat_cases(rng: Random) -> list[Case]:
    contents = ["Hi", "", " Hi\n", "<|im_end|>", "Huế"]
    chats: list[_Chat] = [[], *([{"role": "user", "content": one}] for one in contents)]
    chats.append([{"role": "system", "content": "A"}, {"role": "user", "content": "B"}])
    for _ in range(4):
        roles = rng.choices(["system", "user", "assistant"], k=3)
        chats.append([{"role": role, "content": rng.choice(contents)} for role in roles])
    cases: list[Case] = [(chat, whole, 1, 2) for chat in chats]
    return [*cases, (chats[1], whole, 7, 0), (chats[1], one_id_for_each_byte_of_the_text, 300, 301)]


def _written(turn_ids: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """An answer that writes each turn as `turn_ids(role, content, encode, start, end)`."""

    def answer(chat: _Chat, encode: _Encode, start: int, end: int) -> list[Any]:
        turns = (turn_ids(turn["role"], turn["content"], encode, start, end) for turn in chat)
        return [*(n for ids in turns for n in ids), start, *encode("assistant\n")]

    return answer


def _turn(role: str, content: str, encode: _Encode, start: int, end: int) -> list[Any]:
    return [start, *encode(f"{role}\n{content}"), end, *encode("\n")]


def _role_apart(role: str, content: str, encode: _Encode, start: int, end: int) -> list[Any]:
    return [start, *encode(f"{role}\n"), *encode(content), end, *encode("\n")]


def _no_line_break(role: str, content: str, encode: _Encode, start: int, end: int) -> list[Any]:
    return [start, *encode(f"{role}\n{content}"), end]


def _deletes_markers(role: str, content: str, *rest: Any) -> list[Any]:
    return _turn(role, content.replace("<|im_end|>", ""), *rest)


def _encode_chat(chat: _Chat, encode: _Encode, start: int, end: int) -> list[Any]:
    return _written(_turn)(chat, encode, start, end)


def _opens_no_answer(chat: _Chat, encode: _Encode, start: int, end: int) -> list[Any]:
    return _encode_chat(chat, encode, start, end)[: -1 - len(encode("assistant\n"))]


def _nested(chat: _Chat, encode: _Encode, start: int, end: int) -> list[Any]:
    return _encode_chat(chat, lambda text: [encode(text)], start, end)


def _prompt_cases(rng: Random) -> list[Case]:
    fixed = [([], 0), ([1], 0), ([1, 7], 0), ([1, 2], 1), ([1, 2, 1], 1), ([1, 2, 1], 0)]
    fixed += [([1, 2, 1], 2), ([1, 1, 2], 1), ([2, 1, 1], 1), ([1, 2, 2, 1], 1), ([1, 1, 2, 1], 1)]
    fixed += [([1, 2, 1, 2], 1), ([7, 1, 7, 2, 0, 1], 1), ([1, 2, 1, 2, 1], 2), ([2, 1, 2], 1)]
    fixed += [([1, 1, 2, 2, 1], 2)]
    cases: list[Case] = [(ids, turns, 1, 2) for ids, turns in fixed]
    cases.append(([8, 1, 0, 2, 8, 1], 1, 8, 0))
    for _ in range(8):
        ids = [1, 5, 2, 1, 6, 2, 1, 7]
        ids.insert(rng.randint(0, len(ids)), rng.choice([1, 2, 8, 9]))
        cases.append((ids, 2, 1, 2))
    return cases


def _is_intact(ids: list[int], turns: int, start: int, end: int) -> bool:
    return [n for n in ids if n in (start, end)] == [start, end] * turns + [start]


def _only_counts(ids: list[int], turns: int, start: int, end: int) -> bool:
    return ids.count(start) == turns + 1 and ids.count(end) == turns


def _expects_no_open_turn(ids: list[int], turns: int, start: int, end: int) -> bool:
    return _is_intact([*ids, start], turns, start, end)


def _any_number_of_turns(ids: list[int], turns: int, start: int, end: int) -> bool:
    return _is_intact(ids, ids.count(end), start, end)


TURNS = [
    Exercise(
        "encode_chat",
        _chat_cases,
        _encode_chat,
        {
            _opens_no_answer: Mistake(
                "no-open-turn",
                "The prompt never opens a turn for the assistant, so the model is not told that "
                "it should speak. That comes once, after all the turns, even if there are none.",
            ),
            _nested: Mistake(
                "nested-lists",
                "`encode` returns a list, and that list went in as one item. Add its items.",
            ),
            _written(_role_apart): Mistake(
                "role-encoded-apart",
                "The role and the content were encoded apart. A token may reach across that cut, "
                "so the ids can differ from those that the model knows. Join them first.",
            ),
            _written(_no_line_break): Mistake(
                "no-line-break",
                "The template has a line break after each `end`, and the model was trained on it.",
            ),
            _written(_deletes_markers): Mistake(
                "content-changed",
                "Part of what the user typed was deleted. There is no need: `encode` never turns "
                "text into a marker.",
            ),
        },
        "Lay your result beside the sketch above the task, one pair of brackets at a time.",
    ),
    Exercise(
        "is_intact",
        _prompt_cases,
        _is_intact,
        {
            _only_counts: Mistake(
                "order-ignored",
                "There are as many of each marker as there should be, but in the wrong order. "
                "Counting them is not enough.",
            ),
            _expects_no_open_turn: Mistake(
                "open-turn-forgotten",
                "A prompt ends with one more `start`, for the answer. `turns` does not count it.",
            ),
            _any_number_of_turns: Mistake(
                "turns-ignored",
                "The markers alternate, but so do those of a neat forgery. What gives it away is "
                "the number of turns.",
            ),
            lambda ids, turns, start, end: ids == [start, end] * turns + [start]: Mistake(
                "text-compared", "The markers are right here. Other ids make no difference."
            ),
        },
        "Write down the markers of this prompt, and under them those that `turns` calls for.",
    ),
]

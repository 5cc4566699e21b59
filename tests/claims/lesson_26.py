def text_of(tokenizer, chat):
    return tokenizer.apply_chat_template(chat, tokenize=False)


def test_smollm2s_template_adds_a_system_turn_and_drops_the_call():
    text = text_of(smol, tool_chat)
    assert text.startswith("<|im_start|>system") and "assistant\n<|im_end|>" in text
    assert "weather" not in text and "Look it up." not in text


def test_qwen_puts_a_tools_result_in_a_users_turn_and_drops_old_reasoning():
    assert "user\n<tool_response>\n-7" in text_of(qwen, tool_chat)
    assert "Below zero." in text_of(qwen, tool_chat) and "Below zero." not in longer


def test_schemas_outweigh_the_question_many_times():
    assert prompt_tokens[1] > 8 * prompt_tokens[0] and prompt_tokens[5] > 2 * prompt_tokens[1]


def test_bos_is_doubled_by_default():
    assert [one.tokens().count("<s>") for one in starts.values()] == [2, 1]


def test_one_shortcut_teaches_nothing_and_the_other_loses_the_first_word():
    assert learned(by_searching(*example, smol), smol) == ""
    assert learned(by_counting(*example, smol), smol) == " morning to you."


def test_offsets_are_always_right_and_each_shortcut_only_sometimes():
    searching, counting, offsets = zip(*verdicts.values(), strict=True)
    assert all(set(marks) == {"right"} for marks in offsets)
    for shortcut in (searching, counting):
        assert 0 < sum(set(marks) == {"right"} for marks in shortcut) < len(shortcut)


def test_under_qwen_the_search_fails_after_punctuation_only():
    marks = verdicts["\n### Answer:\n", "Qwen 3"][0]
    assert set(marks) == {"right", "empty"}
    for mark, (_, source) in zip(marks, pairs, strict=True):
        assert (mark == "right") == source[-1].isalnum()


def test_a_mask_that_loses_indentation_is_told_from_a_right_one():
    code = "    if x:\n        return 1"
    for one in tokenizers.values():
        assert learned(by_offsets("Go.", "\n### Answer:\n", code, one), one).endswith(code)
        assert verdict(by_counting, "Go.", " Answer: ", code, one) == "wrong"


def test_smollm2s_template_marks_nothing():
    assert not any(marked)


def test_the_usual_collator_masks_the_real_end():
    assert smol.pad_token_id == smol.eos_token_id and (
        batch["input_ids"][1, -1],
        batch["labels"][1, -1],
    ) == (
        2,
        -100,
    )


def test_the_librarys_other_collator_pads_as_ours_does():
    from transformers import DataCollatorForSeq2Seq

    rows = [
        {"input_ids": encode(prompt + answer, smol), "labels": by_offsets(prompt, "", answer, smol)}
        for prompt, answer in seen
    ]
    theirs, (ids, labels) = (
        DataCollatorForSeq2Seq(smol)(rows),
        three_batches(seen)["masked by position"],
    )
    assert theirs["input_ids"].equal(ids) and theirs["labels"].equal(labels)


def test_the_longest_answer_has_14_tokens():
    assert max(len(encode(answer, smol)) for _, answer in seen + unseen) == 14


def test_the_model_knows_the_answer_and_never_stops():
    for row in [results["usual collator"], *run.where(batch="usual collator")]:
        assert row["stops"] == 0 and row["begins right"] > 0.6


def test_either_cure_makes_it_stop():
    for name in list(results)[1:]:
        for row in [results[name], *run.where(batch=name)]:
            assert row["stops"] > 0.8 and row["exactly right"] > 0.5


def test_the_loss_does_not_give_the_fault_away():
    usual_loss, control_loss, answers_only = (one["loss"] for one in results.values())
    assert abs(usual_loss - control_loss) < 0.1 and answers_only < control_loss


def test_the_usual_collator_throws_labels_away():
    assert usual([{"input_ids": [7, 8], "labels": [-100, 8]}])["labels"].tolist() == [[7, 8]]


def test_trimmed_offsets_lose_indentation_and_ours_do_not():
    from tokenizers.processors import ByteLevel

    code = ("Write f.", "\n", "def f():\n    return 1 + 2")
    assert all(verdict(by_offsets, *code, one) == "right" for one in tokenizers.values())
    trimming = AutoTokenizer.from_pretrained(fetch("qwen3"))
    trimming.backend_tokenizer.post_processor = ByteLevel(trim_offsets=True)
    assert verdict(by_offsets, *code, trimming) == "wrong"
    trimming.backend_tokenizer.post_processor.trim_offsets = False
    assert verdict(by_offsets, *code, trimming) == "right"

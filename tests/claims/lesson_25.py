def mean_at(depth):
    return mean(row["by_depth"][row["depths"].index(depth)] for row in run.rows)


def test_each_fact_alone_is_found():
    assert recall([[fact] for fact in facts]) == 1


def test_past_the_limit_the_fact_changes_no_id():
    with_fact, without = buried(facts[0], filler[0], 260), " ".join(filler[0])
    first, second = minilm([with_fact, without], truncation=True, max_length=256)["input_ids"]
    assert first == second
    assert max(by_depth[-2:]) <= 0.25 and abs(mean_at(260) - 1 / 16) < 0.04


def test_much_of_the_recall_is_lost_before_the_limit():
    assert by_depth[0] > 0.8 and by_depth[0] > mean(by_depth[1:4]) + 0.1
    assert mean_at(0) > 0.9 and all(mean_at(depth) < 0.7 for depth in (30, 100, 200))


def test_three_files_state_three_limits_and_the_saved_tokenizer_cannot_count():
    assert [limit for _, limit in limits.values()] == [128, 256, 512]
    assert count(document) > 450 and len(as_saved.encode(document).ids) == 128 and ROOM == 254


def test_the_example_of_offsets():
    assert offsets_of("Tiny  tokenizers") == [(0, 4), (6, 11), (11, 15), (15, 16)]


def test_the_buried_fact_is_unread():
    assert facts[0] in lost


def test_our_windows_are_the_librarys():
    assert ours == [one[1:-1] for one in overflow] and len(ours) > 10


def test_the_documents_fit_the_raised_limit():
    assert all(count(buried(*both, 0)) <= 510 for both in zip(facts, filler, strict=True))


def test_short_passages_matter_most():
    cut, raised, filled, *short = map(mean, repeats.values())
    assert cut < min(raised, filled) and max(raised, filled) < 0.7 and min(short) > 0.9
    assert max(short) - min(short) < 0.08
    assert min(list(by_way.values())[3:]) > by_way["whole, cut at 256"] + 0.2


def test_stand_ins_lose_vietnamese_and_hardly_any_english():
    for (language, _), shares in unread_shares.items():
        *stand_ins, own = shares.values()
        assert own == 0
        assert min(stand_ins) > 0.1 if language == "Vietnamese" else max(stand_ins) < 0.04


def test_a_cut_inside_a_word_can_grow_when_encoded_again():
    assert minilm.tokenize("a tokenizer")[2:] == ["##izer"] and count("izer") > 1


def test_passages_fit_and_lose_no_character_in_any_script():
    from unicodedata import normalize

    for language in ["Korean", "Hindi", "Vietnamese", "Arabic", "Thai", "Japanese"]:
        for form in ["NFC", "NFD"]:
            text = normalize(form, " ".join(messages(language).values())[:3000])
            passages = in_windows(text, 48)
            assert "".join("".join(passages).split()) == "".join(text.split())
            assert not any(category(one[0]).startswith("M") for one in passages)
            assert max(map(count, passages + in_windows(text, 48, 12))) <= 48
            assert len(passages) < 1.2 * count(text) / 48 + 1

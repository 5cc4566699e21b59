from tokenlab import YourTurn

your_turn = YourTurn("28", globals())

@your_turn
def stream_text(ids, decode):
    """For each id, the new text that can safely be shown once it has arrived."""
    pieces, shown = [], ""
    for count in range(1, len(ids) + 1):
        text = decode(ids[:count])
        if text.endswith("\ufffd") and count < len(ids):
            pieces.append("")
        else:
            pieces.append(text[len(shown) :])
            shown = text
    return pieces

@your_turn
def walk(rules, state, token):
    """The state that a token leads to, or None if the rules refuse any part of it."""
    for symbol in token:
        if symbol not in rules[state]:
            return None
        state = rules[state][symbol]
    return state

@your_turn
def allowed_ids(node, rules, state):
    """The ids at and below a node of the trie that the rules allow, in increasing order."""
    ids = [node["id"]] if "id" in node else []
    for symbol, child in node.items():
        if symbol in rules[state]:  # never true of the key "id"
            ids += allowed_ids(child, rules, rules[state][symbol])
    return sorted(ids)

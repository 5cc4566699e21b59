"""Whose each folder of a Moodle export is. Its number is either a participant's or a group's.

The two are counted apart, so a group may have the number of some participant. The worksheet gives
only the names of groups, and in another language nothing says which column holds them.
"""

import re
import unicodedata
from collections import Counter

from tokenlab_teacher.platforms.roster import Match, Roster, Row, only_one
from tokenlab_teacher.platforms.uploads import Sender

_DROPPED = re.compile(r"""(amp|lt|gt|quot|#0?39);|[&<>"`|'’:\\/]""")  # Moodle escapes, then cleans

Reading = dict[Sender, list[Row]]


def matches(roster: Roster, senders: list[Sender]) -> dict[Sender, Match]:
    """The whole export is read in each way, and the way that explains most of it counts."""
    names = _Names(roster)
    by_id = _by_participant(roster, senders, names)
    columns = range(len(roster.rows[0].groups))
    readings = [by_id, *(_by_group(roster, senders, names, at) for at in columns)]
    explained = [sum(map(bool, reading.values())) for reading in readings]
    best = [at for at, count in enumerate(explained) if count == max(explained)]
    namesakes = Counter(names.as_exported(sender.name) for sender in senders)
    found = {}
    for sender in senders:
        rows = readings[best[0]][sender]
        if any(readings[at][sender] != rows for at in best):
            found[sender] = Match([], "The worksheet does not show who is meant by this name")
        elif not rows:
            found[sender] = _no_match(roster, sender)
        elif readings[best[0]] is by_id:
            found[sender] = only_one(rows)
        elif not sender.number and len(rows) > 1:
            found[sender] = Match(rows, "Moodle shares this work among all who are in no group")
        elif (
            len({row.groups[best[0] - 1] for row in rows}) > 1
            or namesakes[names.as_exported(sender.name)] > 1
        ):
            found[sender] = Match(rows, "More than one group has this name in Moodle's export")
        else:
            found[sender] = Match(rows, is_group=True)
    return found


class _Names:
    def __init__(self, roster: Roster) -> None:
        has_lost_letters = any({"?", "\ufffd"} & set(row.name) for row in roster.rows)
        self._is_damaged = has_lost_letters or not roster.is_unicode  # by a spreadsheet

    def as_exported(self, name: str) -> str:
        name = _DROPPED.sub("", unicodedata.normalize("NFC", name))
        if self._is_damaged:
            name = re.sub(r"[^ ->@-~]+", "\ufffd", name)  # "?", and whatever is not ASCII
        name = " ".join(re.sub(r"[_*?]", " ", name).split())
        return name.lstrip("0") or "0" if name.isdecimal() else name

    def agree(self, one: str, other: str) -> bool:
        """Either may have more words: a middle name, or before Moodle 4.1 the group's name."""
        fewer, more = sorted(map(self._words, (one, other)), key=len)
        return bool(fewer) and fewer <= more

    def _words(self, name: str) -> set[str]:
        return set(re.findall(r"[^\s,()-]+", self.as_exported(name).casefold()))


def _by_participant(roster: Roster, senders: list[Sender], names: _Names) -> Reading:
    is_anonymous = len(senders) > 1 and len({sender.name for sender in senders}) == 1

    def fits(row: Row, sender: Sender) -> bool:
        anonymous = row.cells[0].rstrip("0123456789")  # "Participant", in Moodle's language
        return is_anonymous or any(names.agree(one, sender.name) for one in (row.name, anonymous))

    return {
        sender: [row for row in roster.rows if row.number == sender.number and fits(row, sender)]
        for sender in senders
    }


def _by_group(roster: Roster, senders: list[Sender], names: _Names, column: int) -> Reading:
    members: dict[str, list[Row]] = {}
    for row in roster.rows:
        members.setdefault(names.as_exported(row.groups[column]), []).append(row)
    members.pop("", None)
    return {sender: members.get(names.as_exported(sender.name), []) for sender in senders}


def _no_match(roster: Roster, sender: Sender) -> Match:
    for row in roster.rows:
        if row.number == sender.number:
            doubt = f"The worksheet has no such group, and its participant {row.number} is"
            return Match([], f"{doubt} called {row.name}")
    return only_one([])

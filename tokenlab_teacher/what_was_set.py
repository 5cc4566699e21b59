"""Which work to grade, when the teacher has not named it."""

from collections import Counter

from tokenlab.classroom.assignment import Assignment
from tokenlab_teacher.student import Student


def handed_in_by_most(students: list[Student]) -> Assignment:
    """The lessons that over half the class sent, or else the most common one."""
    files = [one for student in students for _, one in student.sent]
    # A student who zips their folder sends every lesson, most of them untouched.
    worked_on = [one for one in files if one.lessons and not one.is_untouched] or files
    sent = sorted({(lesson, one.student) for one in worked_on for lesson in one.lessons})
    if not sent:
        reasons = "".join(f"\n  {one.file}: {' '.join(one.remarks)}" for one in files[:10])
        raise ValueError(
            "No file is one of the course's exercise notebooks. For a project or for exercises "
            f"of your own, give --assignment.{reasons}"
        )
    senders = Counter(lesson for lesson, _ in sent)
    half = len({student for _, student in sent}) / 2
    most = [lesson for lesson in senders if senders[lesson] > half]
    return Assignment.of_lessons(most or [max(senders, key=senders.__getitem__)])

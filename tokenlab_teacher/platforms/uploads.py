"""Who sent a file, as far as its name tells."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sender:
    name: str
    platform: str = ""  # empty for a plain folder
    number: str = ""  # the platform's id, or on Gradescope the student number
    email: str = ""
    person: str = ""  # in a plain folder: whom the file's name names, which may be nobody

    @property
    def is_unclear(self) -> bool:
        """Whether a file's name has to stand for the student, since it does not say who that is."""
        return not self.platform and self.name != self.person


@dataclass(frozen=True)
class Upload:
    sender: Sender
    exported_as: str  # the file or folder that the platform named
    own_name: str = ""  # what is left of that name without the platform's additions
    late: bool = False
    typed: str = ""  # "a link" or "text", if it was typed into the platform and is not a file

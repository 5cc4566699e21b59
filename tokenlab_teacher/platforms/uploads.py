"""Who sent a file, as far as its name tells."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sender:
    name: str
    platform: str = ""  # empty for a plain folder
    number: str = ""  # the platform's id, or on Gradescope the student number
    email: str = ""


@dataclass(frozen=True)
class Upload:
    sender: Sender
    exported_as: str  # the file or folder that the platform named
    own_name: str = ""  # what is left of that name without the platform's additions
    late: bool = False
    typed: str = ""  # "a link" or "text", if it was typed into the platform and is not a file

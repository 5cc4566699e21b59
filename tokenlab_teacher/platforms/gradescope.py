"""Gradescope: numbered folders, and one file that says whose they are."""

import re

import yaml

from tokenlab_teacher.platforms.uploads import Sender, Upload

NAME = "Gradescope"
METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"submission_\d+")


def uploads(metadata: bytes) -> dict[str, list[Upload]]:
    """By folder. A group's submission has an upload for each member."""
    try:
        # This loader leaves every value as text, so a student number keeps its zeros.
        entries = yaml.load(metadata, yaml.BaseLoader).items()
        return {
            folder: [Upload(_sender(person), folder) for person in entry[":submitters"]]
            for folder, entry in entries
            if entry.get(":submitters")
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise ValueError(f"{METADATA} is damaged. Export the submissions again.") from None


def _sender(person: dict[str, str]) -> Sender:
    number, email = person.get(":sid", ""), person.get(":email", "")
    return Sender(person.get(":name") or email or number, NAME, number, email)

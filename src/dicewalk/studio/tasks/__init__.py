"""What a page may ask for.

The task "race/edit" is the function `edit` in the module `race`. It takes a checked `request` and
a function to call with its progress, and yields messages for the page.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

Message = dict[str, Any]
Messages = Iterator[Message]

QUICK = "quick"
"""The lane for whatever follows each edit at once. Nothing in it compiles."""


class Task(NamedTuple):
    lane: str
    """Tasks in one lane share a process, and so wait for each other."""
    seconds: float


TASKS = {
    "race/catalogue": Task(QUICK, 10),
    "race/read": Task(QUICK, 10),
    "race/edit": Task(QUICK, 20),
    "race/preview": Task(QUICK, 10),
    "race/play": Task("race", 120),
    "race/compare": Task("race", 120),
    "race/design": Task("errands", 120),
    "race/report": Task("errands", 120),
    "race/pdf": Task("errands", 60),
    "monopoly/catalogue": Task(QUICK, 10),
    "monopoly/read": Task(QUICK, 10),
    "monopoly/check": Task(QUICK, 10),
    "monopoly/warm_up": Task("monopoly", 30),
    "monopoly/advise": Task("monopoly", 600),
}

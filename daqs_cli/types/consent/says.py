"""What a cell can say about contact."""

from enum import IntFlag
from functools import reduce
from operator import or_

from daqs_cli.types.headers import (
    lists_in,
    meanings,
    phrase_keys,
)


class Says(IntFlag):
    """What a cell says. A channel stands for its refusal."""

    NOTHING = 0
    EMAIL = 1
    POST = 2
    PHONE = 4
    SMS = 8
    OTHER = 16  # refuses something other than contact
    DECEASED = 32
    GONE = 64
    BOUNCED = 128
    UNTICKED = 256
    UNKNOWN = 512
    ALLOWS = 1024
    CHANNELS = EMAIL | POST | PHONE | SMS
    RAISED = CHANNELS | OTHER | DECEASED | GONE | BOUNCED | UNTICKED


CHANNELS = {"email": Says.EMAIL, "post": Says.POST, "phone": Says.PHONE, "sms": Says.SMS}
EVENTS = {"deceased": Says.DECEASED, "gone": Says.GONE, "bounced": Says.BOUNCED}


def flags_named(names: set[str], flags: dict[str, Says]) -> Says:
    return reduce(or_, (flags[name] for name in names & flags.keys()), Says.NOTHING)


def channels_in(text: str) -> Says:
    topics = lists_in(text, "topics")
    if "no contact" in topics:
        return Says.OTHER
    return flags_named(topics, CHANNELS) or (Says.EMAIL if "subscription" in topics else Says.NOTHING)


def kinds_of_answer(value: str) -> set[str]:
    """The kinds of answer, such as "yes" or "declined", that the whole value is listed under."""
    return meanings("answers").get("".join(phrase_keys(value)), set())

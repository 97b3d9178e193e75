"""A program written against version 0.1.0 keeps working. Never regenerate `0.1.0.json`."""

import json
import pkgutil
import re
from pathlib import Path

import pytest
from release import surface

RELEASED = json.loads(Path(__file__).with_name("0.1.0.json").read_text(encoding="utf-8"))

# These depend on the clock or on where the package is installed.
UNREPEATABLE = {
    "timings",
    "elapsed",
    "seconds",
    "games_per_second",
    "rolls_per_second",
    "file",
    "checksum",
}

# The release described `official` as the rule book, from which it departs in five ways.
REWORDED = {
    "The rule book: auctions, trades, and a limited stock of buildings": (
        "The standard game, with auctions and trades. See also rule-book"
    )
}

# Wrong in the release, by run: a changed board or rule set kept the built-in's description.
CORRECTED = {
    "race sensitivity empty --size 20 --jumps 3:12": (".board.description",),
    "monopoly simulate --set round_limit=30 --set dealt_deeds=2 -n 300 --seed 4": (
        ".record.setup.rules.description",
        ".rules.description",
    ),
}

# Intervals that were too narrow, by a part of their command. Keys have no places in lists.
WIDENED = {
    # Under 500 games, these 95% intervals covered as little as 81%.
    "monopoly simulate --rules family": {
        *("mean_length.ci95", "length_quantiles.99.ci95"),
        *("sets.brown.wins.ci95", "sets.railroads.wins.ci95", "sets.utilities.wins.ci95"),
    },
    "monopoly simulate --rules cornell": {"mean_length.ci95"},
    "monopoly simulate --set": {"mean_length.ci95", "sets.railroads.wins.ci95"},
    "monopoly simulate --position": {"mean_length.ci95"},
    "monopoly compare": {
        *("variants.capped_length.ci95", "variants.difference.capped_length.ci95"),
        *("variants.finished_length.ci95", "variants.difference.finished_length.ci95"),
    },
    "monopoly ruin": {"players.direct.ci95"},
    # These counted on more independent games than were played.
    "monopoly tournament": {"entrants.wins.ci95", "head_to_head.wins.ci95"},
}


def assert_accepts_the_same_calls(released, now):
    positional = [name for name, (kind, _) in released.items() if kind.startswith("POSITIONAL")]
    assert list(now)[: len(positional)] == positional
    for name, (kind, default) in released.items():
        assert now[name][0] in (kind, "POSITIONAL_OR_KEYWORD"), name
        assert default in ("required", now[name][1]), name
    for name in now.keys() - released.keys():
        assert now[name][1] != "required" or now[name][0].startswith("VAR"), name


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_a_function_keeps_its_arguments(name):
    now = surface.parameters(pkgutil.resolve_name(name))
    assert_accepts_the_same_calls(RELEASED["functions"][name], now)


@pytest.mark.parametrize("name", RELEASED["classes"])
def test_a_class_keeps_its_members(name):
    released, now = RELEASED["classes"][name], surface.members(pkgutil.resolve_name(name))
    assert released.keys() <= now.keys()
    for member, parameters in released.items():
        if parameters:
            assert_accepts_the_same_calls(parameters, now[member])


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(RELEASED["flags"][command]) <= set(surface.flags(command))


def with_floats(part):
    """A tally keeps its floats as text, and their last bit depends on the processor's `exp`."""
    if isinstance(part, dict) and part.get("type") == "float":
        return part | {"values": [float(word) for word in part["values"].split()]}
    return part


def differences(released, now, place=""):
    """Where `now` lacks or changes something. It may have more keys."""
    released, now = with_floats(released), with_floats(now)
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{place}.{key} is gone"
            elif key not in UNREPEATABLE:
                yield from differences(value, now[key], f"{place}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for number, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{place}[{number}]")
    elif isinstance(released, str) and released in REWORDED and now == REWORDED[released]:
        return
    elif now != (pytest.approx(released, 1e-9) if isinstance(released, float) else released):
        yield f"{place} was {released!r:.60} and is {now!r:.60}"


@pytest.mark.parametrize("run", RELEASED["answers"])
def test_an_answer_keeps_its_keys_and_digits(run):
    # The digits of a seed belong to a kernel, and the release had only this one.
    flags = " --kernel table" * run.startswith("race simulate")
    found = differences(RELEASED["answers"][run], surface.answer(run + flags))
    widened = {key for part, keys in WIDENED.items() if part in run for key in keys}
    found = (line for line in found if re.sub(r"^\.|\[\d+\]| was .*", "", line) not in widened)
    assert [line for line in found if line.split()[0] not in CORRECTED.get(run, ())] == []

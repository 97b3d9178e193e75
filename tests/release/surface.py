"""What a program written against a release can lean on: names, arguments, flags and results.

`python surface.py FILE`, run on a release's commit, records them for `test_release.py`.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import re
import sys
from pathlib import Path
from unittest import mock

import dicewalk
from dicewalk.cli import main

POSITION = str(Path(__file__).with_name("position.toml"))
RUNS = [
    "race analyze --exact --players 2",
    "race analyze leela --players 3",
    "race simulate -n 30000 --seed 1",
    "race simulate leela -n 5000 --seed 2",
    "race sensitivity empty --size 20 --jumps 3:12",
    "race design --mean 30 --seed 1",
    "race boards",
    "monopoly odds",
    "monopoly returns",
    "monopoly table",
    "monopoly routes 0 11",
    "monopoly simulate -n 2000 --seed 1",
    "monopoly simulate --rules family --players 8 -n 200 --seed 2",
    "monopoly simulate --rules cornell --players 2 -n 300 --seed 3",
    "monopoly simulate --set round_limit=30 --set dealt_deeds=2 -n 300 --seed 4",
    "monopoly simulate --position POSITION -n 300 --seed 5",
    "monopoly trace --seed 6 --rounds 12",
    "monopoly compare official family -n 300 --seed 7",
    "monopoly tournament aggressive cautious champion default friedman hoarder -n 360 --seed 8",
    "monopoly endless -n 100 --seed 9",
    "monopoly ruin POSITION -n 200 --seed 10",
    "monopoly editions",
    "monopoly rules",
    "monopoly strategies",
]
_LONGEST_KEPT = 50


def _printed(*words):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        mock.patch.dict(os.environ, COLUMNS="300"),
    ):
        assert main(words) == 0, words
    return out.getvalue()


def answer(run):
    """A command's JSON, with only the start of each long list."""
    words = [POSITION if word == "POSITION" else word for word in run.split()]
    return _abridged(json.loads(_printed(*words, "--json")))


def _abridged(data):
    if isinstance(data, dict):
        return {key: _abridged(value) for key, value in data.items()}
    if isinstance(data, list):
        nested = data and isinstance(data[0], list | dict)
        return [_abridged(item) for item in data[: 8 if nested else _LONGEST_KEPT]]
    return data


def flags(command):
    """The flags that a command's help lists."""
    rows = re.findall(
        r"^│ (?:\*  |   )?(\S.*?)  ", _printed(*command.split(), "--help"), re.MULTILINE
    )
    return sorted({flag for row in rows for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", row)})


def _commands(*group):
    listed = re.findall(r"^│ ([a-z]+) ", _printed(*group, "--help"), re.MULTILINE)
    for name in listed:
        if name in ("race", "monopoly"):
            yield from _commands(name)
        else:
            yield " ".join([*group, name])


def parameters(function):
    """For each parameter in order: its kind, and its default if that is a plain value."""

    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return repr(value) if isinstance(value, int | float | str | tuple | None) else "given"

    found = inspect.signature(function).parameters.values()
    return {each.name: [each.kind.name, default(each.default)] for each in found}


def members(kind):
    """A class's public attributes, with the parameters of the methods that are our own."""
    names = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)}
    names |= (
        {each.name for each in dataclasses.fields(kind)}
        if hasattr(kind, "__dataclass_fields__")
        else set()
    )
    names |= set(getattr(kind, "model_fields", ()))
    found = {name: getattr(kind, name, None) for name in sorted(names) if name[0] != "_"}
    return {
        name: parameters(value) if inspect.isroutine(value) and _is_ours(value) else None
        for name, value in found.items()
    }


def _is_ours(thing):
    return callable(thing) and getattr(thing, "__module__", "").startswith("dicewalk")


def _names():
    for module in (dicewalk, dicewalk.race, dicewalk.monopoly, dicewalk.report, dicewalk.solitaire):
        for name in module.__all__:
            yield f"{module.__name__}:{name}", getattr(module, name)


if __name__ == "__main__":
    surface = {
        "functions": {
            name: parameters(each) for name, each in _names() if inspect.isfunction(each)
        },
        "classes": {name: members(each) for name, each in _names() if inspect.isclass(each)},
        "flags": {command: flags(command) for command in _commands()},
        "answers": {run: answer(run) for run in RUNS},
    }
    parts = (
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        + "\n}"
        for part, entries in surface.items()
    )
    Path(sys.argv[1]).write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")

"""The frame that every command's answer has."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from dicewalk.cli.terminal import heading, say, table
from dicewalk.core.results import Result, fraction_text
from dicewalk.report import answers, provenance
from dicewalk.report.format import Listing


@contextmanager
def answering(result: Result) -> Iterator[None]:
    """What was played and the answer, then the block's details, then the notes and the seed."""
    say(answers.opening(result), style="dim")
    heading(answers.headline(result))
    yield
    for note in (*getattr(result, "notes", ()), *provenance.cautions(result)):
        say()
        say(note, style="yellow")
    if closing := provenance.closing(result):
        say()
        say(closing, style="dim")


def show_fraction(title: str, fraction: Fraction | None) -> None:
    if fraction is not None:
        heading(title)
        print(fraction_text(fraction))  # Unwrapped, so that it can be copied whole.


def show_listing(listing: Listing, align: str = "") -> None:
    say()
    table(listing.columns, listing.rows, align)

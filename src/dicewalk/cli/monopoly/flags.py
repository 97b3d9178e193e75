"""Flags that mean the same in several Monopoly commands."""

from typing import Annotated

from cyclopts import Parameter

EditionFlag = Annotated[
    str, Parameter(help="us-classic, us-2008, uk-classic, or an edition file of your own.")
]

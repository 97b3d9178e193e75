import re
from dataclasses import dataclass
from typing import Annotated, Literal, cast

from cyclopts import Group, Parameter

from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output, Switch
from dicewalk.cli.running import Running
from dicewalk.core.errors import InputError, excerpt
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.strategy import EXPERT

Names = Annotated[tuple[str, ...], Parameter(show_default=False)]

_JAIL_CARD = ("jail_card", "get_out_of_jail_free")
_OWNER = cast(int, None)
"""As a partner, whoever owns the deeds that are taken."""
_PAYMENT = re.compile(r"(.+?)=\s*([+-]?(?:[1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,18}))\s*(?:,\s*|$)")


def _split(texts: tuple[str, ...], players: tuple[str, ...] = ()) -> tuple[str, ...]:
    """At commas, other than those in the name of a player who follows an equals sign."""
    names = "|".join(map(re.escape, sorted(players, key=len, reverse=True)))
    parts = re.findall(rf"(?i)(?:=\s*(?:{names})\s*(?=,|$)|[^,])+", ",".join(texts))
    return tuple(filter(None, map(str.strip, parts)))


@Parameter(name="*", group=Group("A move of your own to judge", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class MoveFlags:
    give: Names = ()
    """Deeds to give in a trade, or "jail card". Repeat it, or part the names with commas. In a
    deal among three, `Illinois=Ann` gives Ann that deed, whoever has it."""
    take: Names = ()
    """Deeds to get in the trade, or "jail card"."""
    pay: int | None = None
    """Cash to pay in the trade."""
    receive: int | None = None
    """Cash to get in the trade."""
    cash: Names = ()
    """In a deal among three, `Ann=100` is what you pay Ann, and `Ann=-100` what you get. Repeat
    it, or part the players with commas."""
    partner: Annotated[str | None, Parameter(name="--with")] = None
    """The player to trade with. Default: the owner of what you take."""
    build: Names = ()
    """`orange=4` adds four houses to a set, and `orange` one to each street. Or name a street."""
    sell: Names = ()
    """Buildings to sell, written as for --build."""
    mortgage: Names = ()
    """Deeds to mortgage."""
    lift: Names = ()
    """Deeds whose mortgages to lift."""
    jail: Literal["roll", "pay", "card"] | None = None
    """What to do in jail. Default: what an expert would."""

    def plans(self, position: "monopoly.Position", player: str | None) -> "list[monopoly.Plan]":
        if self == MoveFlags():
            return []
        lists = {key: _split(getattr(self, key)) for key in ("build", "sell", "mortgage", "lift")}
        offers = self._offers(position, position.seat(position.turn if player is None else player))
        return [monopoly.Plan(trade=offers or None, jail=self.jail, **lists)]

    def _offers(self, position: "monopoly.Position", advised: int) -> "list[monopoly.Offer]":
        if min(self.pay or 0, self.receive or 0) < 0 or (self.pay and self.receive):
            raise InputError("give either --pay or --receive, with an amount of 0 or more.")
        others = [offer for text in self.cash for offer in _payments(text, position)]
        given = _split(self.give, position.names)
        sides = [name for name in given if "=" not in name], [*_split(self.take)]
        directed = [name.rpartition("=") for name in given if "=" in name]
        for item, _, player in directed:
            if (taker := position.seat(player)) == advised:
                sides[1].append(item)
            elif keyword(item) in _JAIL_CARD:
                others.append(monopoly.Offer(taker, jail_cards=1))
            else:
                others.append(monopoly.Offer(taker, give=(item,)))
        give, take = (tuple(n for n in side if keyword(n) not in _JAIL_CARD) for side in sides)
        cards = (len(sides[0]) - len(give)) - (len(sides[1]) - len(take))
        if others or directed:  # Each deed comes from whoever has it.
            others += [monopoly.Offer(_OWNER, take=(deed,)) for deed in take]
            take = ()
        if not (give or take or cards) and {self.pay, self.receive, self.partner} == {None}:
            return others
        seat = _OWNER if self.partner is None else position.seat(self.partner)
        cash = (self.pay or 0) - (self.receive or 0)
        return [*others, monopoly.Offer(seat, give, take, cash, cards)]


def _payments(text: str, position: "monopoly.Position") -> "list[monopoly.Offer]":
    if not text or _PAYMENT.sub("", text):
        raise InputError(f"--cash takes PLAYER=AMOUNT, such as 2=150, not {excerpt(text)}.")
    return [
        monopoly.Offer(position.seat(player), cash=int(amount.replace(",", "")))
        for player, amount in _PAYMENT.findall(text)
    ]


def advise(
    position: str,
    /,
    *,
    player: str | None = None,
    buy: str | None = None,
    bid: str | None = None,
    rolled: str | None = None,
    search: Switch = False,
    wait: int = 0,
    strategy: str = EXPERT,
    rounds: int | None = None,
    move: MoveFlags = MoveFlags(),
    game: flags.PositionGameFlags = flags.PositionGameFlags(),
    run: Running = Running(),
    output: Output = Output(),
) -> int:
    """What should I do now? Each option is played out by experts, on the same dice.

    It ranks builds, mortgages, leaving jail and trades, or answers the question that you put.
    Here `-n` is the games that each option plays.

    Example: `dicewalk monopoly advise evening.toml --take "New York" --pay 400`

    Parameters
    ----------
    position
        A file of the game as it stands.
    player
        Whom to advise, by name or counting from 1. Default: whoever's turn it is.
    buy
        You have just landed on this deed. Should you buy it?
    bid
        This deed is up for auction. What is the most to bid?
    rolled
        You have rolled this with the Speed Die, such as 2,5,bus or 3,3,3. Where should you move?
    search
        Rank the usual options beside a move of your own.
    wait
        Suppose that you can do no more business until each rival has had this many turns.
    strategy
        The learned player in every seat: expert, or a file from `monopoly train`.
    rounds
        Leave a game unfinished after this many rounds. Default: 1000.
    """
    start = game.start(position)
    with run.options() as options:
        result = monopoly.advise(
            start,
            *move.plans(start, player),
            player=player,
            buy=buy,
            bid=bid,
            rolled=rolled,
            search=search,
            wait=wait,
            strategy=strategy,
            rounds=rounds,
            **options,
        )
    return output.emit(result)

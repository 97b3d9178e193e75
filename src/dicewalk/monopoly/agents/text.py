"""A game as text. Players bear their agents' names, which count from 0."""

import textwrap
from collections.abc import Iterable

from dicewalk.monopoly.engine.codes import Action, Matter
from dicewalk.monopoly.match.events import TraceEvent
from dicewalk.monopoly.match.stepping.batch import Batch
from dicewalk.monopoly.match.wording import money, terms
from dicewalk.monopoly.model.limits import HOTEL

_WIDTH = 80
_QUESTIONS = {
    Matter.BUY: "may buy {deed} for {price}",
    Matter.BID: "may bid for {deed}, whose price is {price}",
    Matter.BID_BUILDING: "may bid for a scarce building, like the one wanted for {deed}",
    Matter.JAIL: "may leave jail, or pass and roll for doubles",
    Matter.FINE_OR_CHANCE: "may accept a Chance card, or pass and pay {amount}",
    Matter.MANAGE: "may build, sell, mortgage or trade",
    Matter.OFFER: "has an offer from {other}, who would give {terms}",
    Matter.MORTGAGED_DEED: "may lift the mortgage on {deed}, or pass and pay the interest",
    Matter.DEBT: "must raise cash to pay {other} {amount}",
    Matter.MOVE: "may choose a move, or pass and move by the total of the dice",
}
_SEALED = ("bid", "bid_building")


def agent_name(seat: int) -> str:
    return f"player_{seat}"


def describe_question(batch: Batch) -> str:
    board, question, draft = batch.setup.board, batch.question, batch.draft
    if question is None:
        winner = batch.facts.winner
        return f"{agent_name(winner)} has won." if batch.over else "The game is left unfinished."
    deed = board.squares[question.square or 0]
    words = _QUESTIONS[question.matter].format(
        deed=deed.name,
        price=money(board, deed.price),
        amount=money(board, question.amount),
        other="the bank" if question.other is None else agent_name(question.other),
        terms=question.offer and terms(board, question.offer),
    )
    if draft and draft.action == Action.BID:
        street = "" if draft.square is None else f" to build on {board.squares[draft.square].name}"
        words += f". The draft is a bid of {money(board, draft.amount)}{street}"
    elif draft:
        words += f". The draft to {agent_name(draft.partner or 0)} is to give {terms(board, draft)}"
    return f"{agent_name(question.seat)} {words}."


def _happening(event: TraceEvent) -> str:
    return event.text if event.player is None else f"{agent_name(event.player - 1)} {event.text}"


def _holdings(batch: Batch, seat: int) -> list[str]:
    board, player = batch.setup.board, batch.facts.seat(seat)
    if player.bankrupt:
        return [f"{agent_name(seat)} is bankrupt"]
    place = "in jail" if player.in_jail else f"on {board.squares[player.square].name}"
    owned = ["a jail card"] * player.jail_cards
    for square, (owner, level, _, mortgaged) in batch.facts.deeds().items():
        built = "hotel" if level == HOTEL else f"{level} house{'s' if level > 1 else ''}"
        note = " (mortgaged)" if mortgaged else f" ({built})" if level else ""
        if owner == seat:
            owned.append(board.squares[square].name + note)
    head = f"{agent_name(seat)} has {money(board, player.cash)}, {place}"
    return [head, "  " + ", ".join(owned)] if owned else [head]


def describe(batch: Batch, events: Iterable[TraceEvent] = ()) -> str:
    """What has just happened, the table, and the question at hand."""
    bank = batch.facts.bank
    stock = f"The bank has {bank.houses:,} houses and {bank.hotels:,} hotels."
    jackpot = f" The jackpot is {money(batch.setup.board, bank.jackpot)}." if bank.jackpot else ""
    table = [f"Round {batch.facts.rounds + bool(batch.question)}. {stock}{jackpot}"]
    for seat in range(batch.setup.players):
        table += _holdings(batch, seat)
    news = [_happening(event) for event in events if event.event not in _SEALED]
    return "\n\n".join(
        "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent="  ") for line in block)
        for block in (news, table, [describe_question(batch)])
        if block
    )

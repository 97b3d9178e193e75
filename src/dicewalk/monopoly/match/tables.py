"""Writes an edition and a rule set into the engine's records of a game."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from dicewalk.monopoly.engine.codes import BANK, JACKPOT, NONE, Effect, Place, Worth
from dicewalk.monopoly.engine.rng import RANDOM_BITS
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import GUIDE_BITS, RuleRecord
from dicewalk.monopoly.engine.turn_order import settle_order_of_play
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.dice_pair import DicePair
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import Card
from dicewalk.monopoly.model.limits import HOTEL, MAX_DEEDS
from dicewalk.monopoly.model.rules import RuleSet

_PLACES = {
    "street": Place.DEED,
    "railroad": Place.DEED,
    "utility": Place.DEED,
    "chance": Place.CARD,
    "community_chest": Place.CARD,
    "tax": Place.TAX,
    "go_to_jail": Place.GO_TO_JAIL,
}
_EFFECTS = {
    "go_to_jail": Effect.GO_TO_JAIL,
    "jail_free": Effect.JAIL_FREE,
    "cash": Effect.CASH,
    "each_player": Effect.EACH_PLAYER,
    "repairs": Effect.REPAIRS,
    "pay_or_draw_chance": Effect.FINE_OR_CHANCE,
}


def deed_squares(board: Edition) -> list[int]:
    """The square of each deed, in the engine's order."""
    return [square for squares in board.sets.values() for square in squares]


def all_cards(board: Edition) -> list[tuple[str, Card]]:
    """Each card with its deck, in the engine's order."""
    return [(deck, card) for deck, cards in board.decks.items() for card in cards]


def masked(squares: Sequence[int], deeds: int) -> tuple[int, ...]:
    """Those of `deed_squares` that a mask of deeds picks, in the order of the board."""
    return tuple(sorted(square for deed, square in enumerate(squares) if int(deeds) >> deed & 1))


def mask(numbers: Sequence[int]) -> int:
    """These bits, as the signed 64-bit number that the engine holds."""
    return (sum(1 << number for number in set(numbers)) + 2**63) % 2**64 - 2**63


def write_tables(game: Game, setup: Setup) -> None:
    """Fill blank records, up to the point where the bank holds everything."""
    board = setup.board
    _write_rules(game.rules, setup)
    _write_squares(game, board, setup.rules)
    _write_deeds(game, board, setup.rules)
    _write_groups(game, board)
    _write_cards(game, board, setup.rules)
    _write_dice(game, board.dice_pair)
    for seat in range(setup.players):
        player = game.state.players[seat]
        player.seat, player.cash = seat, board.starting_cash
    state = game.state
    state.houses, state.hotels = board.houses, board.hotels
    state.jackpot = game.rules.jackpot_minimum
    state.solvent, state.winner, state.card = setup.players, NONE, NONE
    settle_order_of_play(game)


def _write_rules(record: RuleRecord, setup: Setup) -> None:
    board, rules = setup.board, setup.rules
    settings = dict(rules) | {"worth": Worth[rules.worth.upper()]}
    for key in settings.keys() & RuleRecord.__annotations__.keys():
        setattr(record, key, settings[key] or 0)
    record.seats, record.squares = setup.players, board.size
    record.deeds, record.groups = len(board.deeds), len(board.sets)
    record.jail = NONE if board.jail is None else board.jail
    record.salary, record.jail_fine = board.salary, board.jail_fine
    record.fines_go_to = JACKPOT if rules.free_parking_jackpot else BANK
    record.jackpot_minimum = rules.jackpot_minimum if rules.free_parking_jackpot else 0
    record.cycled_cards = rules.cards == "cycled"
    record.premiums_count = rules.building_cost == "paid"
    record.mean_price = sum(board.squares[deed].price for deed in board.deeds) // (
        record.deeds or 1
    )
    record.houses, record.hotels = board.houses, board.hotels
    record.largest_set = max(map(len, board.colour_sets.values()), default=0)


def _write_squares(game: Game, board: Edition, rules: RuleSet) -> None:
    for number, square in enumerate(board.squares):
        record, percent = game.tables.squares[number], square.or_percent_of_worth
        record.place = _PLACES.get(square.kind, Place.REST)
        if square.kind == "free_parking" and rules.free_parking_jackpot:
            record.place = Place.FREE_PARKING
        if square.kind in board.decks:
            record.deck = list(board.decks).index(square.kind)
        record.deed, record.tax = NONE, square.amount
        record.tax_percent = NONE if percent is None else percent


def _write_deeds(game: Game, board: Edition, rules: RuleSet) -> None:
    rents: list[int] = []
    for number, place in enumerate(deed_squares(board)):
        deed, square = game.tables.deeds[number], board.squares[place]
        game.tables.squares[place].deed = deed.number = number
        deed.bit, deed.square, game.state.owners[number] = mask([number]), place, BANK
        deed.price, deed.house_cost = square.price, square.house_cost
        deed.mortgage = square.mortgage_value
        deed.interest = -(-square.mortgage_value * rules.mortgage_interest // 100)
        deed.per_pip, deed.rents_at = square.kind == "utility", len(rents)
        deed.mean_pips = max(1, round(board.dice_pair.mean)) if deed.per_pip else 1
        rents += square.rent_levels[:MAX_DEEDS]
    game.tables.rents[: len(rents)] = rents
    game.state.unsold = game.state.at_level[0] = mask(range(len(board.deeds)))


def _write_groups(game: Game, board: Edition) -> None:
    first = 0
    for number, (name, squares) in enumerate(board.sets.items()):
        group, deeds = game.tables.groups[number], range(first, first + len(squares))
        group.number, group.bit, group.deeds = number, mask([number]), mask(deeds)
        group.first, group.end = deeds.start, deeds.stop
        group.buildable = name in board.colour_sets
        cost = min(board.squares[square].house_cost for square in squares)
        if group.buildable:
            group.buildings_per_coin = 1 / cost if cost else MAX_DEEDS * HOTEL
        held = game.state.groups[number]
        held.holder = held.first_holder = NONE
        held.row = held.tally = len(deeds)
        for deed in deeds:
            game.tables.deeds[deed].group = number
        first = deeds.stop


def _write_cards(game: Game, board: Edition, rules: RuleSet) -> None:
    card_squares = board.of_kind("chance") + board.of_kind("community_chest")
    for number, (name, card) in enumerate(all_cards(board)):
        record, deck = game.tables.cards[number], game.state.decks[list(board.decks).index(name)]
        record.effect = _EFFECTS.get(card.effect, Effect.MOVE)
        record.amount, record.house, record.hotel = card.amount, card.house, card.hotel
        record.rent_multiplier, fresh = card.rent_multiplier, card.fresh_roll_multiplier
        record.fresh_roll_multiplier = NONE if fresh is None else fresh
        for square in card_squares:
            if move := board.card_move(card, square, rules.railroad_choice):
                record.target[square], record.salaries[square] = move.square, move.salaries
        deck.order[deck.left] = number
        deck.left += 1
        if card.effect == "jail_free":
            game.tables.jail_cards[list(board.decks).index(name)] = number


def _write_dice(game: Game, dice: DicePair) -> None:
    """A random number gives the same white dice with the Speed Die as without it."""
    throws = dice.speed_throws if game.rules.speed_die else dice.throws
    ways = math.lcm(*(throw.probability.denominator for throw in dice.throws))
    usable = 2**RANDOM_BITS // ways * ways
    ends = [*map(int, accumulate(throw.probability * usable for throw in throws)), 2**RANDOM_BITS]
    game.tables.throw_ends[: len(ends)] = ends
    records = np.asarray(game.tables.throws)
    records[: len(throws)] = [(each.total, each.doubles, each.face, each.low) for each in throws]
    starts = np.arange(2**GUIDE_BITS + 1) << (RANDOM_BITS - GUIDE_BITS)
    first, last = (np.searchsorted(ends, x, side="right") for x in (starts[:-1], starts[1:] - 1))
    np.asarray(game.tables.guide)[:] = records[np.where(first == last, first, len(throws))]

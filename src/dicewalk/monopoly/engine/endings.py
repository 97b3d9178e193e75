"""Bankruptcy, and the two ways to win."""

from dicewalk.monopoly.engine.auctions import auction_deeds
from dicewalk.monopoly.engine.buildings import sell_down_to
from dicewalk.monopoly.engine.codes import BANK, NONE, Event, Phase
from dicewalk.monopoly.engine.deeds import hand_over
from dicewalk.monopoly.engine.jail import hand_over_jail_cards, jail_cards
from dicewalk.monopoly.engine.jit import lowest, rule
from dicewalk.monopoly.engine.ledger import count_landing, log, note, pay, wealth
from dicewalk.monopoly.engine.rng import below
from dicewalk.monopoly.engine.state import Game, Player


@rule
def go_bankrupt(game: Game, player: Player, creditor: int, debt: int) -> None:
    """The creditor gets all that exists, and never the unpaid rest."""
    log(game, Event.BANKRUPT, player.seat, creditor, NONE, debt)
    player.bankrupt, player.jailed, game.anyone_out = True, False, True
    game.solvent -= 1
    streets = player.deeds & game.built_on
    while streets:
        deed = game.deeds[lowest(streets)]
        streets ^= deed.bit
        sell_down_to(game, player, deed, 0)
    pay(game, Event.ESTATE, player, creditor, NONE, player.cash)
    heir = max(creditor, BANK)  # The jackpot takes cash alone.
    if heir == BANK:
        auction_deeds(game, player.deeds)
    hand_over(game, player, heir, player.deeds)
    hand_over_jail_cards(game, player, heir, jail_cards(player))
    if game.phase == Phase.FINISH and (game.solvent == 1 or player.seat == game.seat):
        count_landing(game, game.players[game.seat])  # The roll will not reach its usual end.
    if game.solvent == 1:
        game.rounds += 1
        award_game(game)
    elif player.seat == game.seat:
        game.phase = Phase.PASS_DICE


@rule
def award_game(game: Game) -> None:
    """The wealthiest player left wins. Lots settle a tie."""
    most, tied = -1, 0
    for seat in range(game.rules.seats):
        player = game.players[seat]
        if not player.bankrupt and wealth(player) >= most:
            tied = tied + 1 if wealth(player) == most else 1
            most = wealth(player)
            if below(game.luck, tied) == 0:
                game.winner = seat
    game.phase, game.pending = Phase.OVER, 0
    note(game, Event.WIN, game.players[game.winner], NONE)

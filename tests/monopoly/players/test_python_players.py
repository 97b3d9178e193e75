import collections

import pytest

import dicewalk
from dicewalk import InputError, monopoly
from dicewalk.monopoly import Offer, Player

METHODS = ("buy", "bid", "build", "bid_for_building", "jail", "trade", "accept", "raise_cash")


def player(**members):
    return type("Mine", (Player,), {"strategy": "default"} | members)()


def echo(strategy, calls):
    """A player who overrides every method, only to hand it on."""

    def handing_on(name):
        def method(self, *arguments):
            calls[name] += 1
            return getattr(Player, name)(self, *arguments)

        return method

    return player(strategy=strategy, **{name: handing_on(name) for name in METHODS})


def tally(result):
    return {name: counts.tolist() for name, counts in result.record.tally.items()}


def position(mine, theirs=()):
    players = [{"cash": 5000, "owns": mine}, {"cash": 5000, "owns": theirs}]
    return monopoly.Position.parse({"player": players})


def test_a_player_who_overrides_nothing_plays_the_built_in_games():
    run = {"games": 50, "seed": 1}
    plain = monopoly.simulate(strategy=player(strategy="hoarder"), **run)
    assert tally(plain) == tally(monopoly.simulate(strategy="hoarder", **run))
    assert plain.strategies[0].name == "Mine"


def test_handing_every_decision_on_plays_the_built_in_games():
    calls, names = collections.Counter(), ["default", "aggressive", "hoarder", "cautious"]
    run = {"games": 12, "seed": 2, "rounds": 80}
    echoed = monopoly.simulate(strategy=[echo(name, calls) for name in names], **run)
    assert tally(echoed) == tally(monopoly.simulate(strategy=names, **run))
    assert set(calls) == set(METHODS)


def test_a_player_serves_in_trace_tournament_and_compare():
    same = player(buy=lambda self, *question: Player.buy(self, *question))
    one = {"seed": 3, "game": 5, "rounds": 60}
    assert (
        monopoly.trace(strategy=same, **one).events
        == monopoly.trace(strategy="default", **one).events
    )
    run = {"games": 4, "seed": 3, "rounds": 40}
    for play in (
        lambda who: monopoly.tournament(who, "hoarder", **run),
        lambda who: monopoly.tournament("hoarder", against=who, **run),
        lambda who: monopoly.compare("official", "family", strategy=who, **run),
    ):
        ours, theirs = play(same).record.tally, play("default").record.tally
        assert all(ours[name] == pytest.approx(theirs[name]) for name in theirs)


def test_decisions_take_effect():
    miser = player(buy=lambda *_: False, bid=lambda *_: 0)
    game = monopoly.trace(strategy=[miser, "default"], seed=1, rounds=15)
    mine, theirs = game.final_position.player
    assert not mine.owns
    assert theirs.owns


def test_can_tells_which_steps_are_legal():
    def build(_, view):
        return next((("build", deed) for deed in view.my_deeds if view.can("build", deed)), None)

    seats, start = [player(build=build), "friedman"], position([1, 3, 6])
    game = monopoly.trace(strategy=seats, position=start, seed=1, rounds=1)
    assert game.final_position.player[0].houses == {1: 5, 3: 5}


def test_an_offer_is_seen_from_each_side():
    seen = []

    def trade(_, view):
        wanted = view.deed("Baltic").owner == 1
        return Offer(1, give=["Boardwalk"], take=[3], cash=70) if wanted else None

    seats = [player(trade=trade), player(accept=lambda _, view, offer: not seen.append(offer))]
    game = monopoly.trace(strategy=seats, position=position([39], [3]), seed=1, rounds=1)
    ((partner, (give,), (take,), cash, _),) = seen
    assert (partner, give.name, take.name, cash) == (0, "Baltic Avenue", "Boardwalk", -70)
    assert 3 in game.final_position.player[0].owns


def test_a_counter_offer_goes_back_to_the_proposer():
    def trade(_, view):
        return Offer(1, take=[3], cash=70) if view.deed(3).owner == 1 else None

    buyer = player(trade=trade, accept=lambda _, view, offer: offer.cash == 140)
    seller = player(accept=lambda _, view, offer: offer._replace(cash=2 * offer.cash))
    game = monopoly.trace(strategy=[buyer, seller], position=position([], [3]), seed=1, rounds=1)
    assert [(e.player, e.amount) for e in game.events if e.event == "trade"] == [(2, 140)]
    assert 3 in game.final_position.player[0].owns


def test_endless_haggling_ends_in_a_refusal():
    haggler = player(trade=lambda *_: None, accept=lambda _, view, offer: offer)
    opener = player(trade=lambda *_: Offer(1, take=[3]), accept=lambda _, view, offer: offer)
    game = monopoly.trace(strategy=[opener, haggler], position=position([], [3]), seed=1, rounds=1)
    talks = [event.event for event in game.events if event.event in ("offer", "reject")]
    assert talks == 2 * (["offer"] * 32 + ["reject"])  # There is business after each turn.


def test_a_trace_tells_the_terms_of_offers_and_counter_offers():
    opener = player(trade=lambda *_: Offer(1, [1], [3], 20), accept=lambda *_: False)
    haggler = player(trade=lambda *_: None, accept=lambda *_: Offer(0, give=[3], cash=-90))
    game = monopoly.trace(strategy=[opener, haggler], position=position([1], [3]), seed=1, rounds=1)
    talks = [(e.text, e.square, e.amount) for e in game.events if e.event in ("offer", "reject")]
    assert talks == 2 * [
        ("offers Player 2 Mediterranean Avenue and $20 for Baltic Avenue", None, None),
        ("counters with Baltic Avenue for $90", None, None),
        ("refuses the trade", None, None),
    ]


def test_a_player_hears_how_each_game_ended():
    heard = []
    listener = player(game_over=lambda _, view, outcome: heard.append((view.me, outcome)))
    run = {"strategy": ["default", listener, "default"], "seed": 1, "rounds": 60}
    monopoly.simulate(games=12, **run)
    games = [monopoly.trace(game=number, **run) for number in range(12)]
    assert heard[:12] == heard[12:]
    for (me, outcome), game in zip(heard[:12], games, strict=True):
        winner = game.winner and game.winner - 1
        assert outcome == (winner == 1, winner, game.rounds, game.turns)
        assert me.cash == game.final_position.player[1].cash
    assert {outcome.winner for _, outcome in heard} >= {None, 0, 1}


@pytest.mark.parametrize(
    ("method", "answer", "cause"),
    [
        ("buy", None, "True or False"),
        ("buy", 1, "True or False"),
        ("bid", 10**30, "cannot afford"),
        ("bid", -5, "at least 1"),
        ("bid", 12.5, "must be an int"),
        ("bid", True, "must be an int"),
        ("build", "Boardwalk", "a pair"),
        ("build", ("raze", 39), "not one of"),
        ("build", ("build", "Nowhere"), "no square"),
        ("build", ("build", 0), "not a deed"),
        ("build", ("build", 39), "does not own"),
        ("jail", "bribe", "not one of"),
        ("jail", "card", "no such jail card"),
        ("trade", 3, "an Offer"),
        ("trade", Offer(9, cash=1), "partner"),
        ("trade", Offer(1, give="Boardwalk"), "list of deeds"),
        ("trade", Offer(1, cash=5), "a deed or a jail card"),
        ("accept", "yes", "or an Offer"),
        ("accept", Offer(0, take=[1]), "who made the offer"),
        ("raise_cash", None, "a pair"),
        ("raise_cash", ("build", 1), "does not answer"),
    ],
)
def test_a_bad_decision_is_refused_by_name(method, answer, cause):
    seats = [player(**{method: lambda *_: answer}), "default", "default"]
    with pytest.raises(InputError, match=rf"Mine\.{method} returned .*of seed 1\): .*{cause}"):
        monopoly.simulate(strategy=seats, games=50, seed=1)


def test_a_players_own_error_says_where_it_arose():
    with pytest.raises(ZeroDivisionError) as caught:
        monopoly.simulate(strategy=player(buy=lambda *_: 1 / 0), games=1, seed=7)
    assert "Mine.buy" in caught.value.__notes__[0]


def test_a_view_cannot_alter_the_game_or_outlive_its_decision():
    views = []

    def buy(self, view, deed):
        views.append(view)
        for target, name in ((view, "me"), (view.me, "cash"), (deed, "owner")):
            with pytest.raises(AttributeError):
                setattr(target, name, 0)
        view.sets.clear()
        return Player.buy(self, view, deed)

    run = {"games": 2, "seed": 1}
    assert tally(monopoly.simulate(strategy=player(buy=buy), **run)) == tally(
        monopoly.simulate(strategy="default", **run)
    )
    with pytest.raises(InputError, match="earlier decision"):
        views[0].deed(1)


def test_undoing_steps_for_ever_is_stopped():
    fickle = player(build=lambda _, view: ("lift" if view.deed(1).mortgaged else "mortgage", 1))
    rules = monopoly.load_rules().replace(mortgage_interest=0)
    with pytest.raises(InputError, match=r"Mine\.build passed 2,000 steps"):
        monopoly.simulate(rules, strategy=[fickle, "default"], position=position([1]), games=1)


def test_repeating_an_offer_ends_the_trading():
    heard = []
    pest = player(trade=lambda *_: Offer(1, take=[3], cash=1))
    deaf = player(accept=lambda _, view, offer: bool(heard.append(view.round)))
    monopoly.trace(strategy=[pest, deaf], position=position([], [3]), seed=1, rounds=3)
    assert heard == [1, 1, 2, 2, 3, 3]  # Once after each player's turn.


def test_a_method_that_never_returns_is_stopped():
    def buy(*_):
        while True:
            pass

    with pytest.raises(InputError, match=r"Mine\.buy took over 0.05 s"):
        monopoly.simulate(strategy=player(buy=buy, time_limit=0.05), games=3, seed=1)


def test_a_player_meets_each_game_once_and_in_order():
    starts = []
    watcher = player(start=lambda _, view: starts.append(view.me.seat))
    monopoly.tournament(watcher, "default", games=6, seed=1, jobs=4)
    assert starts == [0, 1] * 3


def test_what_python_players_cannot_use(tmp_path):
    for option in ({"checkpoint": tmp_path / "run"}, {"client": object()}):
        with pytest.raises(InputError, match="Python player cannot use"):
            monopoly.simulate(strategy=Player(), **option)
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="cannot be merged"):
        dicewalk.merge(monopoly.tournament(Player(), "default", games=2))
    with pytest.raises(InputError, match="cannot use Python players"):
        monopoly.optimize(against=Player())
    with pytest.raises(InputError, match=r"write Player\(\)"):
        monopoly.simulate(strategy=Player)


def test_a_misspelt_method_gets_a_note(caplog):
    player(build=Player.build, builds=lambda *_: None, bids=0)
    assert not caplog.records
    player(biuld=lambda *_: None)
    assert "never uses Mine.biuld. Did you mean 'build'?" in caplog.text

"""How good `expert` is, and how fast. Run it with the names of some parts, or none for all.

python benchmarks/monopoly_expert.py speed calibration [--strategy mine.toml] [--scale 0.1]
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from exploiters import EXPLOITERS
from reluctant import RELUCTANT

from dicewalk import monopoly
from dicewalk.core.results import Estimate
from dicewalk.monopoly import Position
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.runner.run import checked_jobs
from dicewalk.stats.paired import moments, share_difference

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*")
parser.add_argument("--strategy", default="expert")
parser.add_argument("--rival", help="the file of another learned player")
parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
parser.add_argument("--seed", type=int, default=2026)
parser.add_argument("--jobs", type=int)
ARGS = parser.parse_args()
EXPERT, SEED = monopoly.load_strategy(ARGS.strategy), ARGS.seed
BUILT_IN = [name for name in monopoly.strategies() if name != "expert"]
REFUSERS = {
    "buyer": {"trades": False, "reserve": 100, "reserve_rent": 0, "build_order": "dearest"},
    "blocker": {"trades": False, "reserve": 0, "bid": 1, "blocking": 2, "mortgage_to_buy": True},
    "miser": {"trades": False, "reserve": 400, "buy_reserve": 1, "bid": 0.55},
    "dealer": {"reserve": 200, "buy_reserve": 1, "deed_value": 2, "bid": 0.5, "trade_margin": 400},
}
"""Changes to `default`. The last one trades, but only for far more than a deed's price."""


def run(games: int) -> dict[str, int]:
    return {"games": round(games * ARGS.scale), "seed": SEED, "jobs": ARGS.jobs}


def shown(share: Estimate) -> str:
    return f"{share.value:6.1%} ({share.ci95[0]:.1%} to {share.ci95[1]:.1%})"


def lone(player: object, field: object, games: int, **game: object) -> str:
    return shown(monopoly.tournament(player, against=field, **game, **run(games)).entrants[0].wins)


def stalls(games: int, **game: object) -> str:
    result = monopoly.simulate(strategy=EXPERT, **game, **run(games))
    return shown(Estimate(result.unfinished, result.unfinished_ci95))


def speed() -> None:
    best = {}
    for _ in range(5):
        for strategy, games in ((monopoly.load_strategy("default"), 20_000), (EXPERT, 1_000)):
            match = Match(Setup.load(strategy=strategy))
            match.play_games(SEED, 0, 1, 1_000)
            began = time.thread_time()
            match.play_games(SEED, 0, games, 1_000)
            rate = games / (time.thread_time() - began)
            best[strategy.name] = max(best.get(strategy.name, 0), rate)
    for name, rate in best.items():
        print(f"{name:12}{rate:8,.0f} games a second, {best['default'] / rate:.1f} times as long")


def built_ins() -> None:
    print("unfinished among four experts:", stalls(8_000))
    print(f"{'':12}{'expert against three':26}{'against three experts':26}expert in a duel")
    for name in BUILT_IN:
        wins = lone(EXPERT, name, 4_000), lone(name, EXPERT, 4_000)
        print(f"{name:12}{wins[0]:26}{wins[1]:26}{lone(EXPERT, name, 4_000, players=2)}")


def exploiters() -> None:
    for kind in EXPLOITERS:
        print(f"{kind.__name__:12}{lone(kind(ARGS.strategy), EXPERT, 2_000)}", flush=True)


def searcher() -> None:
    """As `exploiters.Searcher`, but wholly compiled, so that it can play far more games."""
    match, games, wins = Match(Setup.load(strategy=EXPERT)), run(5_000)["games"], 0
    for seat in range(4):
        match.request.searchers = 1 << seat
        wins += (match.play_games(SEED, seat * games, games, 1_000).winner == seat).mean() / 4
    print(f"{wins:.1%} within {1.96 * (wins * (1 - wins) / 4 / games) ** 0.5:.1%}")


def refusers() -> None:
    """The richest wins after 200 rounds."""
    rules, default = monopoly.RuleSet(round_limit=200), monopoly.load_strategy("default")
    styles = {name: default.replace(name=name, **changes) for name, changes in REFUSERS.items()}
    for name, style in styles.items():
        field, wins, more = [each for each in styles.values() if each is not style], 0, run(1_000)
        for seat in range(4):
            seats, seed = [*field[:seat], EXPERT, *field[seat:]], {"seed": SEED + seat}
            wins += monopoly.simulate(rules, strategy=seats, **more | seed).seat_wins[seat] / 4
        error = 1.96 * (wins * (1 - wins) / 4 / more["games"]) ** 0.5
        duel = lone(EXPERT, style, 4_000, players=2, rules=rules)
        print(f"{name:8}in a duel {duel:26}the other three {wins:.1%} within {error:.1%}")


def reluctant() -> None:
    rules = monopoly.RuleSet(round_limit=200)
    for kind in RELUCTANT:
        print(f"{kind.__name__:12}{lone(EXPERT, kind(), 1_000, rules=rules)}", flush=True)


def rival() -> None:
    for limit in (0, 200, 40) if ARGS.rival else ():
        rules = monopoly.RuleSet(round_limit=limit)
        print(f"With a round limit of {limit}" if limit else "With no round limit")
        print("  against three of it", lone(EXPERT, ARGS.rival, 20_000, rules=rules))
        print("  it against three   ", lone(ARGS.rival, EXPERT, 4_000, rules=rules))
        print("  in a duel          ", lone(EXPERT, ARGS.rival, 4_000, rules=rules, players=2))


def search() -> None:
    found = monopoly.optimize(
        "champion", against=EXPERT, trial_games=400, final_games=8_000, **run(120_000)
    )
    print(f"from {shown(found.start_wins)} to {shown(found.wins)}")


def _table_row(name: str, **game: object) -> None:
    print(f"{name:28}{lone(EXPERT, 'default', 2_400, **game):26}{stalls(1_000, **game)}")


def other_tables() -> None:
    print(f"{'':28}{'against default':26}unfinished among experts")
    for players in (2, 3, 6, 8):
        _table_row(f"{players} players", players=players)
    for name in sorted(monopoly.rule_sets().keys() - {"official", "rule-book"}):
        _table_row(name, rules=name)


def other_editions() -> None:
    """The last two are made up, to be unlike the board that it learned on."""
    classic = monopoly.load_edition().to_data()
    squares = classic["squares"]
    streets = [
        {"name": f"Street {n}", "kind": "street", "group": f"set {n // 4}", "house_cost": 80}
        | {"price": 90 + 15 * n, "rents": [(8 + n) * step for step in (1, 4, 9, 16, 25, 36)]}
        for n in range(16)
    ]
    turned = [
        squares[0],
        *squares[31:],
        squares[10],
        *squares[1:10],
        *squares[20:31],
        *squares[11:20],
    ]
    for name in ("uk-classic", "us-2008"):
        _table_row(name, edition=name)
    for name, changes in {
        "56 squares, sets of four": {"squares": squares + streets},
        "sides reordered, 2d4": {"squares": turned, "dice": "2d4"},
    }.items():
        _table_row(name, edition=monopoly.Edition.parse(classic | changes))


def calibration() -> None:
    """Each game gives every seat's stated chance at every tenth turn."""
    match, games = Match(Setup.load(strategy=EXPERT)), run(20_000)["games"]
    sums = np.zeros((games, 3, 10))
    for game, (seen, stated, won) in enumerate(sums):
        match.reset(SEED, game)
        match.play(turns=game % 10)
        chances = []
        while not match.over and match.facts.rounds < 1_000:
            chances.append(match.chances())
            match.play(turns=match.facts.turns + 10)
        for seat, column in enumerate(np.array(chances).T):
            tenths = np.minimum(column[column > 0] * 10, 9).astype(int)
            seen += (counts := np.bincount(tenths, minlength=10))
            stated += np.bincount(tenths, column[column > 0], 10)
            won += counts * (seat == match.facts.winner)
    seen, stated, won = sums.sum(axis=0)
    # One game's positions share its result, so the game is the unit of the error.
    error = np.linalg.norm(sums[:, 2] - sums[:, 0] * won / seen, axis=0) / seen
    for row in zip(stated / seen, won / seen, 1.96 * error, seen, strict=True):
        print("stated {:6.1%}, won {:6.1%} within {:.1%}, {:9,.0f} times".format(*row))


def _changed(position: Position, seat: int, **changes: object) -> Position:
    players = [*position.player]
    players[seat] = players[seat].model_copy(update=changes)
    return position.model_copy(update={"player": tuple(players)})


def _gifts(position: Position, random: np.random.Generator) -> Iterator[tuple[int, Position]]:
    """A receiver and the position after a gift of cash, and then of a deed that completes a set."""
    players, edition = position.player, monopoly.load_edition()
    seat = random.choice([seat for seat, player in enumerate(players) if not player.bankrupt])
    yield seat, _changed(position, seat, cash=players[seat].cash + int(random.choice([100, 300])))
    last = [
        (seat, *lacking)
        for seat, player in enumerate(players)
        for name in edition.colour_sets
        if len(lacking := set(edition.sets[name]) - set(player.owns)) == 1
    ]
    if last:
        seat, deed = last[random.integers(len(last))]
        owed = [deed] * any(deed in player.mortgaged for player in players)
        for each, player in enumerate(players):
            owns, mortgaged = ([*{*held} - {deed}] for held in (player.owns, player.mortgaged))
            if each == seat:
                owns, mortgaged = [*owns, deed], mortgaged + owed
            position = _changed(position, each, owns=tuple(owns), mortgaged=tuple(mortgaged))
        yield seat, position


def _trials(positions: int) -> Iterator[tuple[Position, list[tuple[int, Position]]]]:
    """Positions from its own games in which a set lacks one deed, each with its two gifts."""
    random, match, game = np.random.default_rng(SEED), Match(Setup.load(strategy=EXPERT)), 0
    while positions:
        match.reset(SEED, game := game + 1)
        match.play(turns=int(random.integers(12, 140)))
        if not match.over and len(found := [*_gifts(position := match.position(), random)]) == 2:
            positions -= 1
            yield position, found


def _show_gains(gains: Iterable[list[float]]) -> None:
    for name, kind in zip(("cash", "deed"), 100 * np.array([*gains]).T, strict=True):
        worst = ", ".join(f"{gain:+.1f}" for gain in np.sort(kind)[:3])
        print(f"{name}: {kind.mean():+.1f} points on average. The least: {worst}")
        print(f"      {np.sum(kind < -2)} of {len(kind):,} cost over two points")


def _stated_gains(position: Position, found: list[tuple[int, Position]]) -> list[float]:
    before = _stated(position)
    return [_stated(after)[seat] - before[seat] for seat, after in found]


def stated_gifts() -> None:
    """What the model itself makes of a gift."""
    _show_gains(_stated_gains(*trial) for trial in _trials(run(1_000)["games"]))


def _stated(position: Position) -> list[float]:
    match = Match(Setup.load(strategy=EXPERT, position=position))
    match.reset(SEED, 0)
    return match.chances()


def _played_gains(position: Position, found: list[tuple[int, Position]]) -> list[float]:
    starts = [position, *(after for _, after in found)]
    matches = [Match(Setup.load(strategy=EXPERT, position=each)) for each in starts]
    played: list[list[int]] = [[] for _ in starts]

    def winners(start: int, count: int) -> np.ndarray:
        if (done := len(played[start])) < count:
            played[start].extend(matches[start].play_games(SEED, done, count - done, 1_000).winner)
        return np.array(played[start][:count])

    first, gains = run(300)["games"], []
    for number, (seat, _) in enumerate(found, 1):
        for count in (first * 2**doublings for doublings in range(7)):
            paired = 1.0 * (winners(number, count) == seat) - (winners(0, count) == seat)
            if share_difference(count, moments(paired)).ci95[0] > -0.02:
                break
        gains.append(paired.mean())
    return gains


def gifts() -> None:
    """A gift's games are doubled, up to 19,200, until its interval rules out a two-point loss."""
    with ThreadPoolExecutor(checked_jobs(ARGS.jobs)) as pool:
        _show_gains(pool.map(_played_gains, *zip(*_trials(1_000), strict=True)))


for part in (
    speed,
    built_ins,
    calibration,
    gifts,
    stated_gifts,
    other_tables,
    other_editions,
    exploiters,
    searcher,
    refusers,
    reluctant,
    rival,
    search,
):
    if part.__name__ in (ARGS.parts or [part.__name__]):
        print(f"\n{part.__name__.replace('_', ' ').capitalize()}, seed {SEED}", flush=True)
        part()

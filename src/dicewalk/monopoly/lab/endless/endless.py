"""`endless`: how likely a game is never to end."""

from typing import Any, Unpack, overload

from dicewalk.monopoly.lab.endless import defaults
from dicewalk.monopoly.lab.endless.brownian import Lengths
from dicewalk.monopoly.lab.endless.job import EndlessJob
from dicewalk.monopoly.lab.endless.results import Endless
from dicewalk.monopoly.lab.endless.sweep import EndlessSweep, EndlessSweepJob
from dicewalk.monopoly.lab.sweep import Sweep, grid
from dicewalk.monopoly.match.setup import Seating, Setup
from dicewalk.monopoly.model.edition import DEFAULT_EDITION, EditionLike
from dicewalk.monopoly.model.rules import RuleSet, RulesLike, load_rules, note_idle_trading
from dicewalk.monopoly.players.seating import listed, refuse_players
from dicewalk.runner.checkpoint import former_defaults
from dicewalk.runner.run import RunOptions, run


@overload
def endless(rules: RulesLike = ..., *, sweep: None = None, **options: Any) -> Endless: ...
@overload
def endless(rules: RulesLike = ..., *, sweep: Sweep, **options: Any) -> EndlessSweep: ...
def endless(  # type: ignore[misc]  # The overloads leave the keywords to this one.
    rules: RulesLike = defaults.RULES,
    *,
    sweep: Sweep | None = None,
    edition: EditionLike = DEFAULT_EDITION,
    players: int | None = None,
    strategy: Seating = None,
    threshold: int = defaults.THRESHOLD,
    rounds: int = defaults.ROUNDS,
    batch_size: int = defaults.BATCH_SIZE,
    batches: int = defaults.BATCHES,
    **options: Unpack[RunOptions],
) -> Endless | EndlessSweep:
    """The chance that a game never ends, by each estimator whose assumptions hold.

    After Friedman and others (2009), games are played until the board settles in Stage 2. From
    there each estimator judges the chance that a player is ever ruined.

    Parameters
    ----------
    rules
        A rule set's name or path, or a `RuleSet`.
    sweep
        One setting of the rules or two, or "players", with the values to try, as in `compare`.
    edition
        A built-in edition's name, the path of an edition's file, or an `Edition`.
    players
        2, unless this or a list of strategies says otherwise.
    strategy
        One for every seat, or one for each. By default the paper's, `friedman`, under any rules
        that name no player of their own.
    threshold
        Stage 2 starts once every deed is owned and every player has this much cash.
    rounds
        How long the estimator "direct" waits for an end.
    batch_size, batches
        The rounds in each batch, and the batches, of the path that "brownian" fits.
    **options
        `games`, `seed` and the other options of a run.

    Returns
    -------
    Endless or EndlessSweep
        `never_ends` has each estimate, and `best_estimator` names the one to quote. A sweep has
        these in each of its `variants`.

    Examples
    --------
    >>> study = monopoly.endless(games=500, seed=1)
    >>> study.best_estimator
    'joint'
    """
    refuse_players(strategy, "endless")
    lengths, seats = Lengths.checked(rounds, batch_size, batches), max(len(listed(strategy)), 2)

    def job(rules: RuleSet, players: int | None, usual: str) -> EndlessJob:
        game = Setup.load(rules, edition, seats if players is None else players, strategy or usual)
        return EndlessJob(game, lengths, threshold)

    if sweep is None:
        rules = former_defaults(options.get("checkpoint")).rules(load_rules(rules))
        return run(job(rules, players, defaults.player(rules)), **options)
    rules = RuleSet.load(rules)
    swept, points = grid(sweep, rules.replace(strategy=defaults.player(rules)), players, strategy)
    jobs = tuple(job(*point, point.rules.strategy) for point in points)
    if len({point.rules.trading for point in points}) > 1:
        note_idle_trading(*(each.game.strategies for each in jobs))
    return run(EndlessSweepJob(jobs, swept), **options)

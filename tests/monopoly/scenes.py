"""Games set up for a test, with loaded dice and stacked decks."""

import numpy as np

from dicewalk import monopoly
from dicewalk.monopoly.engine import rng
from dicewalk.monopoly.engine.codes import Action, Matter, Refusal
from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.tables import all_cards

BROWN, LIGHT_BLUE, ORANGE, DARK_BLUE = [1, 3], [6, 8, 9], [16, 18, 19], [37, 39]
YELLOW, GREEN = [26, 27, 29], [31, 32, 34]
PASS, ACCEPT = Choice(Action.PASS), Choice(Action.ACCEPT)


def built(streets, *levels):
    """Holdings of these streets, at one level or at one each."""
    levels = levels * len(streets) if len(levels) == 1 else levels
    return {"owns": streets, "houses": dict(zip(streets, levels, strict=True))}


def seated(*players):
    return monopoly.Position.parse({"player": [{"cash": 1_500} | each for each in players]})


class Scene:
    """A game in which the test answers every question. Cash is 1,500 unless it is given."""

    def __init__(
        self, *players, rules="official", edition="us-classic", strategy="default", **changes
    ):
        players = [
            {"cash": 1500, **player} for player in (*players, {}, {})[: max(len(players), 2)]
        ]
        position = monopoly.Position.parse({"player": players})
        rules = monopoly.load_rules(rules).replace(**changes)
        self.match = Match(Setup.load(rules, edition, None, strategy, position), tracing=True)
        self.match.request.stagger = 0  # An expert is to show its best deal at once.
        self.match.reset(1, 0)
        self.game = self.match.game

    def roll(self, *rolls, fresh=None):
        """Start the next turn with these dice, white ones first, and play on to a question."""
        self.turn = self.game.state.turns + 1
        player = self.game.state.players[self.game.state.seat]
        draws = self._draws(player.dice, rolls)
        draws += self._draws(self.game.state.luck, [fresh] if fresh else [])
        self.game.tables.guide[:] = 0
        for index, (number, (first, second, *face)) in enumerate(sorted(draws)):
            throw = first + second, first == second, sum(face), min(first, second)
            self.game.tables.throws[index] = throw
            self.game.tables.throw_ends[index] = number + 1
        self.game.tables.throws[len(draws)] = (1, False, 0, 0)
        self.game.tables.throw_ends[len(draws)] = 2**62
        rng.throw_ahead(self.game, player)
        return self._play()

    @staticmethod
    def _draws(stream, rolls):
        ahead = np.rec.array([(stream.counter,)], dtype=[("counter", np.uint64)])[0]
        return [(rng._random(ahead), roll) for roll in rolls]

    def stack(self, deck, label):
        """Bring a card to the top of its deck."""
        labels = [(name, card.label) for name, card in all_cards(self.match.setup.board)]
        card, pile = labels.index((deck, label)), self.game.state.decks[int(deck != "chance")]
        place = pile.order.tolist().index(card)
        pile.order[place], pile.order[pile.top] = pile.order[pile.top], card
        return self

    def _play(self):
        self.question = self.match.play(turns=self.turn, manual=range(8))
        return self

    def answer(self, *choices):
        for choice in choices:
            assert self.match.apply(choice) == Refusal.NONE
            self._play()
        return self

    def do(self, action, *squares):
        return self.answer(*(Choice(action, square) for square in squares))

    def manage(self):
        """Go to the point where the first player, who starts on Go, may build and trade."""
        self.roll((4, 6))
        assert self.question.matter == Matter.MANAGE
        return self

    def finish(self):
        """End the turn, passing on every question but that of how to pay a debt."""
        while self.question:
            self.answer(self.match.suggest() if self.question.matter == Matter.DEBT else PASS)
        return self

    def refusal(self, *choice, **terms):
        """Why a choice is refused, having checked that it changed nothing."""
        before = self.snapshot()
        refusal = self.match.apply(Choice(*choice, **terms))
        assert (self.snapshot(), self.match.question) == (before, self.question)
        return refusal

    def snapshot(self):
        return self.game.state.tobytes()

    @property
    def cash(self):
        return [player.cash for player in self.players]

    @property
    def players(self):
        return self.match.position().player

"""Python players who make no offers, and answer by one rule of thumb. Training never meets them."""

from dicewalk import monopoly
from dicewalk.monopoly import DeedView, Offer, Player, View


def worth(deeds: tuple[DeedView, ...]) -> int:
    return sum(deed.price - deed.mortgage_value * deed.mortgaged for deed in deeds)


def holds_a_set(view: View, seat: int, deeds: tuple[DeedView, ...]) -> bool:
    """Whether any of these deeds would be in a whole colour set, if the seat had them."""
    return any(
        deed.house_cost
        and all(each.owner == seat or each in deeds for each in view.sets[deed.group])
        for deed in deeds
    )


class Stubborn(Player):
    """Refuses everything."""

    strategy = monopoly.load_strategy("default").replace(trades=False)

    def accept(self, view: View, offer: Offer) -> bool:
        return not holds_a_set(view, view.me.seat, offer.give) and self.likes(view, offer)

    def likes(self, view: View, offer: Offer) -> bool:
        return False


class Greedy(Stubborn):
    """Sells one deed at a time, for six times its price."""

    def likes(self, view: View, offer: Offer) -> bool:
        return len(offer.give) == 1 and not offer.take and -offer.cash >= 6 * offer.give[0].price


class Jealous(Stubborn):
    """Wants twice what it gives, and never completes a rival's set."""

    def likes(self, view: View, offer: Offer) -> bool:
        gains = worth(offer.take) - offer.cash >= 2 * worth(offer.give)
        return gains and not holds_a_set(view, offer.partner, offer.give)


class Collector(Stubborn):
    """Trades only to complete a set, and then wants half as much again as it gives."""

    def likes(self, view: View, offer: Offer) -> bool:
        gains = worth(offer.take) - offer.cash >= 1.5 * worth(offer.give)
        return gains and holds_a_set(view, view.me.seat, offer.take)


RELUCTANT = (Greedy, Jealous, Collector, Stubborn)

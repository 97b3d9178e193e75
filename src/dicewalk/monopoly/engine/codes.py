"""The engine's vocabulary. Importing this module does not import Numba."""

from enum import IntEnum, auto

BANK = -1
"""In place of a seat: the bank, as an owner or a party to a payment."""
JACKPOT = -2
"""In place of a seat: the pile of money on Free Parking."""
NONE = -1
"""In place of a seat, deed, square or card: there is none."""
NEVER = 2**62
OFFERS_PER_TURN = 32
CHANCE, CHEST = 0, 1


class Place(IntEnum):
    """What a square does to a token that lands on it."""

    REST = 0
    DEED = auto()
    CARD = auto()
    TAX = auto()
    GO_TO_JAIL = auto()
    FREE_PARKING = auto()


class Effect(IntEnum):
    """What a card does."""

    MOVE = 0
    GO_TO_JAIL = auto()
    JAIL_FREE = auto()
    CASH = auto()
    EACH_PLAYER = auto()
    REPAIRS = auto()
    FINE_OR_CHANCE = auto()


class Worth(IntEnum):
    """How the players are valued when a game ends with several of them left."""

    SALE = 0
    PRINTED = auto()


class Phase(IntEnum):
    """The next step of the turn."""

    START = 0
    ROLL = auto()
    MOVE = auto()
    LAND = auto()
    FINISH = auto()
    BREAK = auto()
    PASS_DICE = auto()
    OVER = auto()


class Matter(IntEnum):
    """What must be settled before the turn goes on. Those up to MOVE are questions to a player."""

    BUY = 0
    """Buy `deed` at its price? ACCEPT or PASS."""
    BID = auto()
    """The most you would pay for `deed`? BID an amount, or PASS."""
    BID_BUILDING = auto()
    """The most you would pay for a scarce building like the one wanted for `deed`? BID an amount
    and name your own street for it, or PASS."""
    JAIL = auto()
    """PAY_FINE, USE_CARD, or PASS to roll for doubles."""
    FINE_OR_CHANCE = auto()
    """ACCEPT a Chance card, or PASS and pay `amount`."""
    MANAGE = auto()
    """BUILD, SELL, MORTGAGE, LIFT or OFFER, as often as you like. PASS ends the turn."""
    OFFER = auto()
    """ACCEPT the game's `offer` from `other`, PASS, or make a counter-OFFER."""
    MORTGAGED_DEED = auto()
    """You have received `deed`, mortgaged. LIFT it now, or PASS and pay the interest."""
    DEBT = auto()
    """You owe `other` the `amount`, and lack the cash. SELL or MORTGAGE something."""
    MOVE = auto()
    """The Speed Die offers a choice. MOVE an amount of steps, or PASS and move `amount`."""
    AUCTION = auto()
    HAMMER = auto()
    HAMMER_BUILDING = auto()
    DELIVER = auto()


class Action(IntEnum):
    PASS = 0
    ACCEPT = auto()
    BID = auto()
    PAY_FINE = auto()
    USE_CARD = auto()
    BUILD = auto()
    SELL = auto()
    MORTGAGE = auto()
    LIFT = auto()
    OFFER = auto()
    MOVE = auto()


class Refusal(IntEnum):
    """Why a choice is against the rules."""

    NONE = 0
    NOTHING_ASKED = auto()
    NOT_AN_ANSWER = auto()
    NO_SUCH_DEED = auto()
    NOT_YOURS = auto()
    NOT_THEIRS = auto()
    CANNOT_AFFORD = auto()
    BID_TOO_LOW = auto()
    NO_JAIL_CARD = auto()
    MUST_ROLL = auto()
    NO_SUCH_MOVE = auto()
    NOT_A_STREET = auto()
    SET_INCOMPLETE = auto()
    SET_MORTGAGED = auto()
    SET_BUILT_ON = auto()
    UNEVEN = auto()
    ALREADY_A_HOTEL = auto()
    BANK_HAS_NONE = auto()
    WRONG_BUILDING = auto()
    NOTHING_BUILT = auto()
    ALREADY_MORTGAGED = auto()
    NOT_MORTGAGED = auto()
    NO_TRADING = auto()
    NO_SUCH_PARTNER = auto()
    PARTNER_CANNOT_AFFORD = auto()
    ONLY_CASH = auto()
    NO_MORE_OFFERS = auto()
    NOT_THE_PROPOSER = auto()
    WILL_NOT_TRADE = auto()


class Event(IntEnum):
    """What a trace records. From SALARY on, an event's amount is what its seat gains in cash."""

    TURN = 0
    ROLL = auto()
    DOUBLES = auto()
    FRESH_ROLL = auto()
    SPEED_DIE = auto()
    BUS = auto()
    THREE_ALIKE = auto()
    MR_MONOPOLY = auto()
    MOVE = auto()
    CARD = auto()
    JAILED = auto()
    STAY_IN_JAIL = auto()
    LEAVE_JAIL = auto()
    USE_JAIL_CARD = auto()
    DECLINE = auto()
    BID = auto()
    BID_BUILDING = auto()
    UNSOLD = auto()
    SHORTAGE = auto()
    DEALT = auto()
    TERMS = auto()
    """Of the OFFER that follows, which has the cash. In place of the other party, the subject and
    the amount are the jail cards, the deeds given and the deeds taken."""
    OFFER = auto()
    REJECT = auto()
    DEED = auto()
    JAIL_CARD = auto()
    SHORT_OF_CASH = auto()
    BANKRUPT = auto()
    TAX_ON_WORTH = auto()
    WORTH = auto()
    WIN = auto()
    SALARY = auto()
    PAY_FOR_DEALT = auto()
    BUY = auto()
    AUCTION = auto()
    RENT = auto()
    TAX = auto()
    CARD_MONEY = auto()
    FINE = auto()
    JACKPOT = auto()
    BUILD = auto()
    SELL = auto()
    MORTGAGE = auto()
    LIFT = auto()
    INTEREST = auto()
    TRADE = auto()
    ESTATE = auto()


class Command(IntEnum):
    """What `driver.execute` is to do."""

    RESET = 0
    PLAY = auto()
    PLAY_GAMES = auto()
    SUGGEST = auto()
    APPLY = auto()

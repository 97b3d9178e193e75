"""The rules of Monopoly, as functions over one `state.Game` record. Not public.

`turn.advance` plays on until a player must decide something, and `referee.apply` checks that
player's choice and makes it. `bot.choosing.choose` picks the choice of a built-in strategy, and
`driver.execute` is the one compiled entry point to all three.
"""

"""The rules of Monopoly, as functions over a `state.Game`. They know no player. Not public.

`turn.advance` plays on until a player must decide something, and `referee.apply` checks that
player's choice and makes it.
"""

"""The learned player. It sketches what lies open on the table, changes the sketch as each option
would, and takes the option whose sketch a small network likes best. Not public.
"""

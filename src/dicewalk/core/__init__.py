"""What every other package shares: errors, dice, files, results and compilation. Not public."""

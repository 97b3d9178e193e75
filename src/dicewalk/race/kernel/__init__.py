"""The compiled race simulator. Not public."""

"""Pair columns across files, and split cells that hold several things."""

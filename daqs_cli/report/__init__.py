"""Measure results and show them."""

"""Turn messy customer tables into one clean list."""

__version__ = "0.1.0"

"""Seeded generators of invented people, for the sample exports and the benchmarks."""

"""The run folder: entity ids and decisions that last."""

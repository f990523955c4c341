"""Rewrite the sample exports and their truth folder: python -m sample_data.generator"""

from pathlib import Path

from sample_data.generator.exports import write_sample

write_sample(Path(__file__).parents[1])

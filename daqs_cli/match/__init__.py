"""Find the rows that describe one entity."""

"""Flags: the columns that can stop a mailing, such as a refusal, a permission, a death or a bounce."""

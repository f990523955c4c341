"""Recognise what each column means."""

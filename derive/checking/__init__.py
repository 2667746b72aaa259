"""Judging a person's working line by line, and naming its mistakes."""

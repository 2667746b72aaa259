"""Exercises, worksheets and keys, and marking a class."""

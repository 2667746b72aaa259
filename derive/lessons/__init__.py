"""Tells each derivation as steps: one module for each chapter."""

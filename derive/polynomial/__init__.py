"""Candidates and proofs of optimality for small polynomial problems, under a time limit."""

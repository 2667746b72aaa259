"""Data sets, kernels, the active-set solver, SMO and certificates, all in rationals."""

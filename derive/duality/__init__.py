"""From a primal to its Lagrangian, dual and KKT conditions, for any number of samples and dimensions."""

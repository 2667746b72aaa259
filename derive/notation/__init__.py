"""SymPy nodes for what a textbook writes, their exact value, and their printers."""

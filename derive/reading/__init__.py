"""From text and files to exact values and formulas. Nothing else in derive parses, and nothing is evaluated."""

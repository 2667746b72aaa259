"""A derivation as data, in no format and no language, and the one door through which a line becomes checked."""

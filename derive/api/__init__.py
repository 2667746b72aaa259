"""One function for each command, with the options as keywords.

Each also takes the keywords of `Result.render` (`lang`, `detail`, …), which become its result's defaults.
"""

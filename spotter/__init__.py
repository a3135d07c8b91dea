"""PGNet, which finds and reads words in one pass."""

"""The state of a match and its rules, weapons apart."""

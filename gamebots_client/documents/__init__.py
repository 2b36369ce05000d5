"""Reads the text files that users write, such as maps and configurations, and explains what is wrong with them.

`text.py` reads and decodes a file, `yaml_text.py` parses it, and `problems.py` words a failed validation. The package
is here because both the simulator and `neatbots` need it.
"""

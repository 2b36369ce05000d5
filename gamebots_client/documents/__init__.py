"""Reading the text files that users write, and saying what is wrong with them. Maps and configurations share this."""

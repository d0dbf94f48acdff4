"""Pure functions that judge text: prose, code and the output of commands."""

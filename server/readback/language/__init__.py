"""Pure functions that judge text: prose, code, shell commands and their output.

The package uses only the standard library and knows nothing of the rest of readback.
"""

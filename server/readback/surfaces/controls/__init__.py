"""The owner's controls, a module each."""

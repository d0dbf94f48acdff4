"""Which change wrote each line of a file, and the reason that was given for it."""

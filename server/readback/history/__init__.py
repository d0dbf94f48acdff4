"""The read side: typed queries over the index, and all of their SQL."""

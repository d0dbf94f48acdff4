"""The types that the layers share: events, sessions, who is asking, and answers."""

"""Shares bundles between machines. Only this package needs the extras or opens a connection."""

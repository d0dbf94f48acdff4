"""The full-screen picker of `readback resume`: its state, its panes and its keys."""

"""Turns the reports of `readback export` into Markdown or into one web page."""

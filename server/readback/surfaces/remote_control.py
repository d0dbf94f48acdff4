"""`readback rc`: how to ask for a briefing from a phone. It starts nothing."""

import argparse

_STEPS = """\
Run this on this computer, in a folder that Claude Code trusts, and leave it running:

    claude remote-control --name readback

Then open the Claude app on your phone, go to Code, pick the session named readback, and ask:

    What did my sessions do today, and what is waiting on me?

Remote Control needs a Claude subscription, this computer awake, and readback installed in Claude
Code. readback opens no connection itself; its redacted answers travel with the conversation."""


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    """It takes no options."""


def run(command: str, options: argparse.Namespace) -> int:
    print(_STEPS)
    return 0

"""A labelled line of a report. Summaries, contexts and patterns are lists of these."""

from readback.answers.answer import Item, clip, day, reference, stamp
from readback.index.rows import Session
from readback.transcripts.events import Event


class Fact(Item):
    kind: str
    text: str
    session: str | None = None
    ref: str | None = None
    time: str | None = None

    def heading(self) -> str:
        return self.kind.capitalize()

    def line(self) -> str:
        source = ", ".join(filter(None, (self.ref, self.time and day(self.time))))
        return f"  - {clip(self.text, 400)}" + (f"  ({source})" if source else "")


def fact_of(kind: str, text: str, session: Session, event: Event | None = None) -> Fact:
    ref = reference(session, event) if event else session.short
    return Fact(kind, text, session.id, ref, stamp(event.time if event else session.ended))


def quote(decision: Event) -> str:
    how = "" if decision.tool == "stated" else f" ({decision.tool})"
    return f'{decision.detail}{how}: "{decision.text}"'


def failure(event: Event) -> str:
    error = event.error.partition("\n")[0]
    return clip(event.text, 150) + (f" → {error}" if error else "")

"""Periods and moments as people type them, in local time."""

import os
import re
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from readback.errors import UsageError

FOREVER = 2**53
DAY = 86_400_000
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNIT_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_AMOUNT = re.compile(
    r"(?:last |past )?(\d{1,5}) ?(min|h|d|w|m|y)(?:(?:ute|our|r|ay|eek|onth|ear)?s?)( ago)?"
)
_CLOCK = re.compile(r"(?:^|(?<=\d)t| at | )(\d{1,2}):(\d\d)(?::(\d\d))? ?([ap]m)?$")
_SPELLINGS = ("%Y %m %d", "%b %d %Y", "%d %b %Y", "%B %d %Y", "%d %B %Y", "%Y %b %d")
_FORMS = "today, yesterday, week, 7d, monday, 2026-12-03, Dec 3, a range A..B, or all"
USUAL = ("today", "yesterday", "week")
"""The periods that are commands too."""


class Period(NamedTuple):
    """From `start` up to but not including `end`, in milliseconds since the epoch."""

    start: int = 0
    end: int = FOREVER
    label: str = "All time"


ALL_TIME = Period()


def now() -> int:
    """The only reading of the clock, so that samples can be made for a fixed moment."""
    return _milliseconds(datetime.now())


def local(moment: int) -> datetime:
    return datetime.fromtimestamp(moment / 1000)


def parse(typed: str) -> Period:
    """The period that a person means. Its label says what was understood."""
    text = " ".join(typed.lower().replace(",", " ").split())
    if text in ("", "all", "all time"):
        return ALL_TIME
    if text.startswith("since "):
        text = text.removeprefix("since ") + ".."
    try:
        first, dots, last = text.partition("..")
        start, end = _range(first.strip(), last.strip()) if dots else _span(text)
        period = Period(_milliseconds(start), _milliseconds(end), _label(text, start, end))
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"'{typed[:60]}' is not a period. Use {_FORMS}.") from None
    if period.start >= period.end:
        raise UsageError(f"'{typed[:60]}' ends before it starts. Put the earlier day first.")
    return period


def whole_day(day: date) -> Period:
    start = datetime.combine(day, time())
    return Period(_milliseconds(start), _milliseconds(start + timedelta(days=1)), day_name(day))


class Calendar:
    """Finds the local day of each of many moments, without asking the system every time."""

    def __init__(self) -> None:
        self._near: dict[int, list[tuple[int, int, str]]] = defaultdict(list)

    def day_of(self, moment: int) -> tuple[str, int]:
        """Its date in ISO form, and the moment at which it ends."""
        known = self._near[moment // DAY]
        for start, end, name in known:
            if start <= moment < end:
                return name, end
        today = local(moment).date()
        start, end, _ = whole_day(today)
        # Where clocks go back over midnight, a moment can follow the end of its day.
        known.append((start, end := max(end, moment + 1), name := today.isoformat()))
        return name, end


def last_moment(typed: str) -> int:
    """The moment that `at` means: the end of a day or minute, or so long ago."""
    period = parse(typed)
    return period.start if _AMOUNT.fullmatch(typed.strip().lower()) else period.end - 1


def zone() -> str:
    """The local time zone's name, or its abbreviation where the system keeps no names."""
    name = os.environ.get("TZ") or os.path.realpath("/etc/localtime").partition("zoneinfo/")[2]
    return name if "/" in name.strip(":/") else datetime.now().astimezone().tzname() or "local"


def day_name(day: date) -> str:
    year = "" if day.year == _today().year else f" {day.year}"
    return f"{day:%a} {day.day} {day:%b}{year}"


def stamp(moment: int) -> str:
    """The form that times have in items: ISO 8601, in local time."""
    return local(max(moment, DAY * 2)).astimezone().isoformat(timespec="seconds")


def when(iso: str) -> str:
    moment = datetime.fromisoformat(iso)
    return f"{'today' if moment.date() == _today() else day_name(moment)} {moment:%H:%M}"


def dated(iso: str) -> str:
    """For what is read later, when "today" and a day without its year would mislead."""
    moment = datetime.fromisoformat(iso)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M}"


def between(first: str, last: str) -> str:
    """The days from one moment to another, with their year."""
    start, end = (datetime.fromisoformat(iso).date() for iso in (first, last))
    until = f"{end.day} {end:%B %Y}"
    if start == end:
        return f"{end:%A} {until}"
    if start.year != end.year:
        return f"{start.day} {start:%B %Y} to {until}"
    return f"{start.day}{f' {start:%B}' if start.month != end.month else ''} to {until}"


def day(iso: str) -> str:
    return day_name(datetime.fromisoformat(iso))


def working_time(milliseconds: float) -> str:
    """Never in days: 50 hours of work are not two days of it."""
    hours, minutes = divmod(round(milliseconds / 60_000), 60)
    return (
        f"{hours:,} h {minutes} min" if hours else f"{minutes} min" if minutes else "under a minute"
    )


def duration(milliseconds: float) -> str:
    minutes = int(max(milliseconds, 0) // 60_000)
    if minutes < 60:
        return f"{minutes} min" if minutes else "under a minute"
    hours, minutes = divmod(minutes, 60)
    return f"{hours} h {minutes} min" if hours < 48 else f"{hours // 24} days"


def _today() -> date:
    return local(now()).date()


def _range(first: str, last: str) -> tuple[datetime, datetime]:
    if not first and not last:
        raise ValueError("a range needs an end")
    end = _span(last or "today")[1]
    if _AMOUNT.fullmatch(last):
        end = _span(last)[0] + timedelta(days=1)
    if not first:
        return datetime(1980, 1, 1), end
    start = _span(first)[0]
    if start >= end and _weekday(first) is not None:
        start -= timedelta(weeks=1)
    return start, end


def _span(text: str) -> tuple[datetime, datetime]:
    today = datetime.combine(_today(), time())
    tomorrow = today + timedelta(days=1)
    if calendar := re.fullmatch("(this|last) (week|month|year)", text):
        start = _start_of(calendar[2], today)
        return (
            (start, tomorrow)
            if calendar[1] == "this"
            else (_start_of(calendar[2], start - timedelta(1)), start)
        )
    text = text.removeprefix("past ")
    if text in ("week", "month", "year"):
        text = f"1{text[0]}"
    if amount := _AMOUNT.fullmatch(text):
        count, unit = int(amount[1]), amount[2]
        if unit in ("h", "min"):
            return local(now()) - timedelta(minutes=count * (60 if unit == "h" else 1)), tomorrow
        days = timedelta(days=count * _UNIT_DAYS[unit])
        return (today - days, tomorrow - days) if amount[3] else (tomorrow - days, tomorrow)
    return _written_out(text, today)


def _start_of(unit: str, day: datetime) -> datetime:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def _written_out(text: str, today: datetime) -> tuple[datetime, datetime]:
    if re.search(r"t\d\d:\d\d.*(?:z|[+-]\d\d:?\d\d)$", text):
        exact = datetime.fromisoformat(text.upper()).astimezone().replace(tzinfo=None)
        return exact, exact + timedelta(milliseconds=1 if exact.microsecond else 1000)
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        day = _day(text[: clock.start()] or "today", today)
        start = day.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0))
        return start, start + timedelta(seconds=1 if clock[3] else 60)
    if re.fullmatch(r"\d{4}-\d\d", text):
        month = datetime.strptime(text, "%Y-%m")
        return month, (month + timedelta(days=31)).replace(day=1)
    day = _day(text, today)
    return day, day + timedelta(days=1)


def _day(text: str, today: datetime) -> datetime:
    if text in ("today", "yesterday"):
        return today - timedelta(days=text == "yesterday")
    if (weekday := _weekday(text)) is not None:
        back = (today.weekday() - weekday) % 7
        return today - timedelta(days=back or 7 * text.startswith("last "))
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[-/.]", " ", text).split()
    words = ["sep" if word == "sept" else word for word in words if _weekday(word) is None]
    # With no year, a date is its latest occurrence. 29 February can be eight years back.
    for year in ("", *range(today.year, today.year - 9, -1)):
        for spelling in _SPELLINGS:
            try:
                day = datetime.strptime(" ".join([*words, str(year)]).strip(), spelling)
            except ValueError:
                continue
            if not year or day <= today:
                return day
    raise ValueError(text)


def _weekday(text: str) -> int | None:
    word = text.removeprefix("last ")
    matches = (n for n, name in enumerate(_WEEKDAYS) if len(word) > 2 and name.startswith(word))
    return next(matches, None)


def _label(text: str, start: datetime, end: datetime) -> str:
    last = end - timedelta(milliseconds=1)
    days = day_name(start) + (f" from {start:%H:%M}" if start.time() != time() else "")
    if last.date() != start.date():
        days += f" to {day_name(last)}"
    if end.time() != time():
        days += f" until {end:%H:%M}"
    return f"{text.capitalize()}, {days}" if text in ("today", "yesterday") else days


def _milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)

import time
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback import periods
from readback.errors import UsageError


def days(typed):
    start, end, _ = periods.parse(typed)
    return periods.local(start).date(), periods.local(end - 1).date()


@pytest.mark.parametrize(
    "typed",
    [
        "2025-12-03",
        "2025/12/3",
        "Dec 3 2025",
        "3 December 2025",
        "DECEMBER 3rd, 2025",
        " wed 3 dec. 2025 ",
    ],
)
def test_a_date_is_the_same_however_it_is_spelt(typed):
    assert days(typed) == (date(2025, 12, 3), date(2025, 12, 3))


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("Today", 0, 0),
        ("yesterday", 1, 1),
        ("week", 6, 0),
        ("7d", 6, 0),
        ("last 2 weeks", 13, 0),
        ("3 days ago", 3, 3),
        ("yesterday..today", 1, 0),
        ("since yesterday", 1, 0),
    ],
)
def test_relative_periods_are_whole_local_days(typed, first, last):
    assert days(typed) == (date.today() - timedelta(first), date.today() - timedelta(last))


def test_a_weekday_or_a_date_with_no_year_is_never_in_the_future():
    tomorrow = date.today() + timedelta(1)
    assert days(f"{tomorrow:%A}")[0] == tomorrow - timedelta(7)
    assert days(f"{tomorrow:%b %d}")[0].year < tomorrow.year


def test_a_moment_is_the_end_of_the_minute_or_day_named():
    assert periods.local(periods.last_moment("2025-12-03 2:05pm") + 1) == datetime(
        2025, 12, 3, 14, 6
    )
    assert periods.local(periods.last_moment("2025-12-03") + 1) == datetime(2025, 12, 4)


@pytest.mark.parametrize(
    "typed", ["soon", "01/02/2025", "2025-02-30", "2025-12-05..2025-12-01", "..", "99999y"]
)
def test_what_is_not_one_period_is_refused(typed):
    with pytest.raises(UsageError, match=r"Use today|earlier day first"):
        periods.parse(typed)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change zone in a process")
@pytest.mark.parametrize(
    ("zone", "moment", "day"),
    [
        ("JST-9", "2026-03-01T16:27:00+00:00", "2026-03-02"),
        ("MST7MDT,M3.2.0,M11.1.0", "2026-03-02T03:00:00+00:00", "2026-03-01"),
        ("MST7MDT,M3.2.0,M11.1.0", "2026-11-02T06:30:00+00:00", "2026-11-01"),
    ],
)
def test_a_day_is_the_local_day_even_with_no_zone_database(machine, zone, moment, day):
    machine.session(at=datetime.fromisoformat(moment)).turn("Tune the cache size")
    listed = json_total(machine, day, zone)
    after = json_total(machine, f"{date.fromisoformat(day) + timedelta(1)}..", zone)
    assert (listed, after) == (1, 0)


def json_total(machine, when, zone):
    return machine.spawn("briefing", when, "--json", TZ=zone).out.count('"session"')


PIECES = [
    "..",
    " ",
    "-",
    ":",
    "t",
    "z",
    "0",
    "1",
    "12",
    "29",
    "2026",
    "9999",
    "d",
    "y",
    "h",
    "feb",
    "mon",
    "last ",
    " ago",
    "pm",
    "since ",
    "٣",
]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_any_text_is_a_period_or_a_clear_refusal(typed):
    try:
        period = periods.parse(typed)
    except UsageError as error:
        assert typed[:60] in str(error)
    else:
        assert period.start < period.end


def test_this_and_last_are_calendar_periods():
    today = date.today()
    monday, first = today - timedelta(today.weekday()), today.replace(day=1)
    assert days("last week") == (monday - timedelta(7), monday - timedelta(1))
    assert days("this month") == (first, today)
    assert days("last month") == ((first - timedelta(1)).replace(day=1), first - timedelta(1))

import os
import sys

from readback.transcripts.store import stamp_of


def with_ctime(status, ctime_ns):
    return os.stat_result(status, {"st_mtime_ns": status.st_mtime_ns, "st_ctime_ns": ctime_ns})


def test_on_windows_a_listed_file_and_an_open_one_have_the_same_stamp(tmp_path, monkeypatch):
    listed, opened = (with_ctime(tmp_path.stat(), ctime_ns) for ctime_ns in (1_000, 2_000))
    monkeypatch.setattr(sys, "platform", "win32")
    assert stamp_of(listed) == stamp_of(opened)


def test_elsewhere_the_change_time_shows_a_rewrite_that_kept_size_and_time(tmp_path, monkeypatch):
    before, after = (with_ctime(tmp_path.stat(), ctime_ns) for ctime_ns in (1_000, 2_000))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert stamp_of(before) != stamp_of(after)

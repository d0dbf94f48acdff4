"""Hiding holds however a name is spelt, and whatever the locale."""

import json
import sys
from itertools import permutations
from unicodedata import normalize

import pytest


@pytest.mark.parametrize("home", ["/Users/dev", "/home/dev"])
@pytest.mark.parametrize(("recorded", "typed"), list(permutations(("NFC", "NFD"))))
def test_an_exclude_in_another_unicode_form_hides_the_project(machine, home, recorded, typed):
    machine.session(normalize(recorded, f"{home}/Résumé")).turn("Update my address")
    machine.text("config", "set", "exclude", normalize(typed, "résumé"))
    assert machine.items("sessions") == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, paths do not follow the locale")
def test_a_marker_is_found_under_a_legacy_locale(machine, tmp_path):
    for name in ("έργο", "κρυφό"):
        (tmp_path / name).mkdir()
        machine.session(tmp_path / name).turn("Rename it")
    (tmp_path / "κρυφό" / ".nobridge").touch()
    ran = machine.spawn("sessions", "--json", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert [item["project"] for item in json.loads(ran.out)["items"]] == [str(tmp_path / "έργο")]

import pytest

from readback import config


def test_the_schema_and_the_settings_name_the_same_things():
    assert set(config.described()) == set(config.Settings().flat())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("redact_pi = true", "did you mean redact_pii"),
        ('diffs = "everything"', "diffs"),
        ('exclude = "~/secret"', "exclude"),
        ("[hooks]\nfixs = false", "hooks.fixs"),
        ('redact_patterns = ["("]', "redact_patterns"),
        ("keep = yes", "line 1"),
    ],
)
def test_a_broken_setting_refuses_with_its_name(machine, text, named):
    machine.configure("keep = false")
    machine.text("sessions")
    machine.configure(text)
    ran = machine.run("sessions")
    assert (ran.status, ran.out) == (1, "")
    assert named in ran.err
    assert machine.tool("list_sessions").failed


def test_a_file_as_windows_saves_it_reads_the_same(machine):
    machine.places.make(machine.home)
    machine.places.config.write_bytes(
        b'\xef\xbb\xbf\r\ndiffs = "None"\r\n\r\nredact_pii = true\r\n'
    )
    assert config.load(machine.places) == config.Settings(diffs="none", redact_pii=True)


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["Redact-PII", "Yes"], "true"),
        (["output", "ALL"], "all"),
        (["hooks.fixes", "off"], "false"),
        (["exclude", "~/a b", "*-client"], '["~/a b", "*-client"]'),
        (["exclude", '["x"]'], '["x"]'),
        (["exclude", "[]"], "[]"),
    ],
)
def test_set_takes_values_as_people_type_them_and_keeps_the_rest(machine, words, shown):
    machine.configure('diffs = "none"')
    machine.text("config", "set", *words)
    assert machine.text("config", "get", words[0]).strip() == shown
    assert machine.text("config", "get", "diffs").strip() == "none"


def test_a_wrong_value_leaves_the_file_as_it_was(machine):
    machine.configure('diffs = "none"')
    assert machine.run("config", "set", "diffs", "some").status == 2
    assert machine.places.config.read_text() == 'diffs = "none"'


def test_set_can_mend_a_broken_value(machine):
    machine.configure('diffs = "some"')
    machine.text("config", "set", "diffs", "none")
    assert machine.run("sessions").status == 0


def test_set_keeps_comments_and_replaces_a_table_of_the_wrong_type(machine):
    machine.configure("# my reasons\nhooks = false\n")
    machine.text("config", "set", "hooks.fixes", "false")
    machine.text("config", "set", "keep", "false")
    assert "# my reasons" in machine.places.config.read_text()
    assert config.load(machine.places) == config.Settings(
        keep=False, hooks=config.Hooks(fixes=False)
    )

def test_rc_prints_the_command_and_a_question_and_starts_nothing(machine, fp):
    text = machine.text("rc")
    assert "\n    claude remote-control --name readback\n" in text
    assert "what is waiting on me?" in text
    assert not fp.calls
    assert not machine.home.exists()

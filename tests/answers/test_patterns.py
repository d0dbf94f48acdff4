import pytest

JOBS = (
    "Export invoices as CSV",
    "Speed up the cart page",
    "Rename the coupon table",
    "Draw a logo",
)


def at_work(machine, number, **options):
    session = machine.session(**options).wait(days=-number - 1)
    return session.work(JOBS[number], f"part{number}.py")


def say_after_results(machine, *wordings):
    for number, wording in enumerate(wordings):
        at_work(machine, number).work(wording, "notes.txt")


def found(machine, kind="correction", *arguments):
    return [item for item in machine.items("patterns", *arguments) if item["kind"] == kind]


@pytest.mark.parametrize(
    "wordings",
    [
        (
            "put it in the changelog with a date",
            "the changelog entry needs a date",
            "date the changelog",
        ),
        (
            "Schreib die Kommentare auf Englisch",
            "Kommentare bitte auf Englisch",
            "englische Kommentare!",
        ),
        (
            "usa tabulaciones en vez de espacios",
            "tabulaciones, sin espacios",
            "quita los espacios y pon tabulaciones",
        ),
        (
            "пиши комментарии по-русски",
            "комментарий на русском, пожалуйста",
            "комментарии должны быть на русском",
        ),
        ("注释请用中文", "把注释改成中文", "注释都要写中文"),
        ("コメントは日本語で書いて", "コメントを日本語にしてください", "日本語のコメントでお願い"),
        ("주석은 한국어로 써줘", "주석을 한국어로 바꿔", "한국어 주석으로 부탁해"),
    ],
)
def test_a_wish_is_found_in_any_language_and_quoted_with_references(machine, wordings):
    say_after_results(machine, *wordings)
    (item,) = found(machine)
    assert (item["sessions"], item["project"]) == (3, "/work/shop")
    assert {quote["text"] for quote in item["quotes"]} == set(wordings)
    for quote in item["quotes"]:
        turns = {turn["ref"]: turn["text"] for turn in machine.items("read", quote["ref"])}
        assert turns[quote["ref"]] == quote["text"]
    assert all(f'"{wording}"' in machine.tool("find_patterns").text for wording in wordings)


@pytest.mark.parametrize(
    "said",
    [
        "commit and push",
        "yes please, go ahead",
        "does that make sense?",
        "ja, mach bitte weiter",
        "haz commit y push",
        "提交并推送",
        "TypeError: cannot read properties of undefined",
        "```\nwarning: unused variable total\n```",
        "Saving report to: /tmp/report\nHigh Priority",
    ],
)
def test_chores_assent_and_pastes_are_not_wishes(machine, said):
    say_after_results(machine, *[said] * 4)
    assert found(machine) == []


def test_a_subject_that_comes_up_in_unlike_sentences_is_not_a_wish(machine):
    say_after_results(
        machine,
        "the payment gateway rejects expired Danish cards on weekends",
        "move retry counters from the payment gateway into Redis hashes",
        "document how sandbox credentials reach the payment gateway container",
    )
    assert found(machine) == []


def test_the_small_words_of_an_unlisted_language_show_in_how_often_they_are_said(machine):
    for number in range(4):
        session = at_work(machine, number)
        for other in range(4):
            name = chr(ord("a") + 4 * number + other) * 3
            session.work(f"tak, {name}k {name}l {name}m", "a.py")
            session.work(f"proszę {name}x {name}y {name}z", "a.py")
        session.work("tak proszę", "a.py").work("komentarze po polsku", "a.py")
    assert [item["text"] for item in found(machine)] == ["komentarze po polsku"]


def test_a_rule_made_of_everyday_words_is_not_a_chore(machine):
    say_after_results(machine, "never push to main", "Don't push to main!", "commit and push")
    (item,) = found(machine)
    assert {quote["text"] for quote in item["quotes"]} == {
        "never push to main",
        "Don't push to main!",
    }


def test_twice_is_enough_after_a_refusal_or_an_interruption(machine):
    refused, stopped = at_work(machine, 0), at_work(machine, 1)
    refused.refuse(refused.call("Bash", command="npm i"), "hier gilt pnpm")
    stopped.user("[Request interrupted by user]")
    stopped.turn("nimm pnpm")
    refused.refuse(refused.call("Bash", command="git commit"), "keine Emojis")
    stopped.user("[Request interrupted by user]")
    stopped.turn("keine Emojis!")
    assert [item["text"].rstrip("!") for item in found(machine)] == ["keine Emojis"]


def test_twice_is_not_enough_otherwise_and_neither_is_one_session(machine):
    say_after_results(machine, "sort the imports", "sort imports")
    session = at_work(machine, 2)
    for _ in range(4):
        session.work("No, never round totals", "a.py")
    assert found(machine) == []


def test_two_wishes_in_one_message_are_told_apart(machine):
    say_after_results(machine, *["Sort the imports. Wrap long lines."] * 3)
    assert {item["text"] for item in found(machine)} == {"Sort the imports.", "Wrap long lines."}


def test_what_a_script_or_a_template_says_is_not_the_persons(machine):
    template = "Pick up ticket {}. Label the ticket when finished. " + "Keep the board tidy. " * 9
    for number in range(4):
        machine.session(entrypoint="sdk-cli").work("Never touch the vendor folder", "a.py")
        machine.session().wait(days=-number).work(template.format(number), "a.py")
    assert found(machine) == []


def test_a_project_gets_only_what_was_said_there(machine):
    say_after_results(machine, *["sort the imports"] * 3)
    at_work(machine, 3, cwd="/work/blog").work("sort the imports", "a.py")
    assert [(item["sessions"], item["project"]) for item in found(machine)] == [(4, "")]
    assert found(machine, "correction", "--project", "blog") == []


def test_a_sequence_is_listed_only_if_it_is_the_projects_own_habit(machine):
    for number in range(3):
        session = at_work(machine, number)
        session.bash("make proto && make lint")
        session.bash("git add -A && git commit -m x && git push")
    assert [item["text"] for item in found(machine, "workflow")] == ["make proto → make lint"]


def test_a_topic_is_a_phrase_and_never_an_everyday_word(machine):
    for title in ("Tune {} in the app", "Log {} changes in the app", "Review app changes to {}"):
        machine.session().work(title.format("webhook retries"), "a.py")
    assert [item["text"] for item in found(machine, "topic")] == ["webhook retries"]

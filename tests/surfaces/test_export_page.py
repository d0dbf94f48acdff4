"""The exported page, in Chromium."""

import re
from datetime import datetime

import pytest

from tests.support.browser import chromium

NOON = datetime(2025, 12, 3, 12).astimezone()
HOSTILE = (
    '"><script>document.title = "ran"</script><img src="x.png" onerror="document.title = \'ran\'">'
    "</title></style></pre> {{ 6 * 7 }} ![a](http://127.0.0.1:9/a.png) [b](javascript:alert(1)) "
    "[c](data:text/html,x) [d](file:///x) <javascript:alert(2)> <link rel=stylesheet href=x.css>"
    " [e](vscode://file/x) [f](../private.html)"
)
CONTRASTS = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0.05);
  const ground = (one) => getComputedStyle(one).backgroundColor.startsWith("rgba")
    ? ground(one.parentElement) : getComputedStyle(one).backgroundColor;
  return [...document.body.querySelectorAll("*")]
    .filter((one) => [...one.childNodes].some((node) => node.nodeType == 3 && node.data.trim()))
    .map((one) => light(getComputedStyle(one).color) / light(ground(one)))
    .map((ratio) => Math.max(ratio, 1 / ratio));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def opened(browser, machine, tmp_path):
    """Exports, and opens the file. The page's `asked_for` lists all that it tried to load."""
    contexts = []

    def export_and_open(*arguments, **context):
        machine.text(*arguments, "--with-diffs", "--with-output", "-o", tmp_path / "page.html")
        contexts.append(browser.new_context(offline=True, **context))
        page = contexts[-1].new_page()
        page.asked_for = []
        page.on("request", lambda request: page.asked_for.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield export_and_open
    for context in contexts:
        context.close()


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")


def hostile_session(machine):
    session = machine.session("/work/<u>shop", gitBranch=HOSTILE).turn(HOSTILE, HOSTILE)
    session.user(f"And {HOSTILE} {'unbroken' * 40}")
    session.bash(f"echo '{HOSTILE}'", HOSTILE)
    session.bash("make", f"error: {HOSTILE}", code=2)
    session.edit("<i>a.py", HOSTILE, "wide " * 90)
    session.record("pr-link", prUrl="javascript:alert(3)")
    session.reply(f"| a | b |\n|-|-|\n| {'wide' * 60} | [docs](https://example.com/docs) |")
    return session


@pytest.mark.parametrize("what", ["last", "today"])
def test_transcript_text_stays_text_even_without_the_pages_own_policy(machine, opened, what):
    hostile_session(machine)
    page = opened("export", what, bypass_csp=True)
    open_everything(page)
    assert page.asked_for == [page.url]
    assert page.title() != "ran"
    assert page.locator("script, img, link, u, body style, [onerror]").count() == 0
    links = page.eval_on_selector_all("a", "all => all.map((a) => a.getAttribute('href'))")
    outward = {link for link in links if not link.startswith("#")}
    assert outward == {"https://example.com/docs", "http://127.0.0.1:9/a.png"}
    assert page.inner_text("body").count(HOSTILE) >= 5


def test_the_policy_would_stop_a_script_that_got_in(machine, opened):
    machine.session().turn("Plan the release")
    page = opened("export", "last")
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'),"
        " {text: 'document.title = 1'}))"
    )
    assert page.title() == "Plan the release"


def test_a_task_opens_onto_its_turns_commands_and_coloured_diffs_with_no_script(opened):
    page = opened("demo", "export", "week", java_script_enabled=False)
    task = page.locator(".task", has_text="Let's use Postgres")
    added, removed = task.locator(".added").last, task.locator(".removed").last
    assert not added.is_visible()
    task.locator("summary").first.click()
    assert "localhost:5433" in added.inner_text()
    assert task.get_by_text("failed, exit 1").is_visible()
    assert task.get_by_text("compose publishes the test database").is_visible()
    for line, strongest in ((removed, 0), (added, 1)):
        colour = line.evaluate("(one) => getComputedStyle(one).backgroundColor")
        channels = list(map(int, re.findall(r"\d+", colour)))
        assert channels.index(max(channels)) == strongest


def test_the_timeline_and_the_bars_are_to_scale_and_lead_to_the_tasks(machine, opened):
    for project, after, minutes in (("shop", 0, 30), ("docs", 90, 15)):
        session = machine.session(f"/work/{project}", at=NOON).wait(minutes=after)
        session.user(f"Tidy the {project}")
        for step in range(minutes // 3):
            billed = {"id": f"{project}{step}", "model": "m", "usage": {"output_tokens": 100}}
            session.wait(minutes=3).reply("On it.", billed)
    page = opened("export", "--when", "2025-12-03")
    lane = page.locator(".lane").first.bounding_box()
    marks = [mark.bounding_box() for mark in page.locator(".lane a").all()]
    shares = [s / lane["width"] for m in marks for s in (m["x"] - lane["x"], m["width"])]
    assert shares == pytest.approx([0, 0.25, 0.75, 0.125], abs=0.01)
    assert page.locator(".axis span").all_inner_texts() == ["12:00", "12:30", "13:00", "13:30"]
    assert page.locator(".amount").all_inner_texts() == ["30 min", "15 min", "1.0k", "500"]
    widths = [bar.bounding_box()["width"] for bar in page.locator(".bar i").all()]
    assert [widths[1] / widths[0], widths[3] / widths[2]] == pytest.approx([0.5, 0.5], abs=0.01)
    page.locator(".lane a").last.click()
    assert page.locator(":target").get_attribute("id") == page.locator(".task").last.get_attribute(
        "id"
    )


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_all_text_has_contrast(opened, scheme, is_dark):
    page = opened("demo", "export", "week", color_scheme=scheme)
    ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(re.findall(r"\d+", ground)[0]) < 128) == is_dark
    assert min(page.evaluate(CONTRASTS)) >= 4.5


def test_a_phone_never_scrolls_sideways(machine, opened):
    hostile_session(machine)
    page = opened("export", "today", viewport={"width": 320, "height": 640})
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_session_prints_whole_and_on_white(opened):
    page = opened("demo", "export", "failover", color_scheme="dark")
    output = page.get_by_text("9 passed in 1.40s")
    assert not output.is_visible()
    page.emulate_media(media="print")
    assert output.evaluate("(one) => one.checkVisibility()")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"

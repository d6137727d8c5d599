"""Every screen, in a real browser. No test sleeps: each waits for the page to say that it is ready."""

import base64
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from programs import chromium
from served import PATIENCE, rules, serving, until

import banco

EXAMPLES = Path(__file__).parents[2] / "examples"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

# Controls that a screen reader could not name, and whatever passes the edge of the screen outside a scrolling table.
FAULTS = """[
    ...[...document.querySelectorAll('button, input, select, textarea, [role=img]')]
        .filter(each => each.checkVisibility() && !(each.ariaLabel || each.labels?.length || each.innerText?.trim())),
    ...[...document.querySelectorAll('body *:not(svg *, .table *, pre *)')]
        .filter(each => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 0.5),
].map(each => each.outerHTML.slice(0, 80))"""
# No job is running or due, and the server has every edit.
SETTLED = """patience => new Promise((resolve, reject) => {
    const ready = "body:is([data-odds=fresh], [data-odds=stale]):not(:has([data-busy]))";
    const saved = () => import(new URL("js/drafts.js", location)).then(drafts => drafts.saved());
    const look = () => (document.querySelector(ready) ? resolve(saved()) : setTimeout(look, 20));
    setTimeout(() => reject(new Error("The page is still busy.")), patience);
    look();
})"""
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(content), byte => byte.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class Tab:
    def __init__(self, page):
        self.page, self.text, self.edge = page, page.get_by_label("Rules", exact=True), page.locator("#edge b")

    def settle(self):
        self.page.evaluate(SETTLED, 1000 * PATIENCE)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        self.settle()

    def go(self, *names):
        for name in names:
            self.press(name, "tab")

    def choose(self, title):
        self.press("Games…")
        self.press(title)

    def fill(self, name, text):
        self.page.get_by_role("textbox", name=name, exact=True).fill(text)
        self.settle()

    def rewrite(self, old, new):
        self.fill("Rules", self.text.input_value().replace(old, new))

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def drop(self, *files):
        self.page.evaluate(DROP, [[name, base64.b64encode(content).decode()] for name, content in files])

    def stack(self, cards):
        """A new match, dealt from these cards."""
        self.page.locator("#match-form summary").click()
        self.fill("First cards to deal", cards)
        self.press("New match")

    def cards(self, where):
        return [card.get_attribute("aria-label") for card in self.page.locator(f"{where} .card").all()]

    def said(self, where):
        return self.page.locator(where).inner_text()

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.suggested_filename, download.value.path().read_bytes()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def visit(browser, server, drafts):
    """Opens a tab, with no drafts to begin with. It must ask nothing of other hosts, and complain of nothing."""
    tabs, events = [], []
    for draft in drafts.iterdir():
        draft.unlink()

    def opened(address=server.address, size=DESKTOP):
        window = tabs[0].page.context if tabs else browser.new_context(**size, reduced_motion="reduce")
        page = window.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or events.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happening: events.append(str(happening)))
        page.goto(address)
        tabs.append(Tab(page))
        tabs[-1].settle()
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.settle()  # a draft that is saved late would open in the next test
    tabs[0].page.context.close()
    assert events == []


def edge_of(name, *changes):
    return f"{banco.odds(banco.load_game(name, changes)).house_edge:.4%}"


def test_the_odds_follow_the_text_and_a_pay_goes_into_it(visit):
    tab = visit()
    tab.rewrite("pays = 9 },", "pays = 19 },  # rare")
    assert tab.edge.inner_text() == edge_of("skat-poker", "pays.Vierer=19") == "-94.4383%"
    assert "down 1.1123 points, from -93.3259% to -94.4383%" in tab.said("#change")
    pay = tab.page.get_by_label("Pay of Paar")
    pay.focus()
    tab.key("ArrowDown")
    expect(pay).to_be_focused()
    assert (
        tab.text.input_value() == rules("skat-poker", ("9 },", "19 },  # rare"), ("pays = 1 }", "pays = 0 }"))["text"]
    )
    assert tab.edge.inner_text() == edge_of("skat-poker", "pays.Vierer=19", "pays.Paar=0")
    assert "banco odds skat-poker.toml" in tab.said("#odds-command")
    tab.press("Undo")
    assert (tab.edge.inner_text(), pay.input_value()) == ("-94.4383%", "1")
    tab.press("Back to the original")
    assert "banco odds skat-poker\n" in tab.said("#odds-command")


def test_a_mistake_is_shown_at_its_line_beside_the_stale_figures(visit):
    tab = visit()
    tab.rewrite("groups = [3],", "grops = [3],")
    assert "grops" in tab.said("#mirror .wrong") and "Did you mean 'groups'?" in tab.said("#mistake")
    assert "stale" in tab.said("#stale") and "-93.3259%" in tab.said("#headlines")
    tab.press("Go to line 9")
    expect(tab.text).to_be_focused()
    tab.go("Play")
    assert "could not be read" in tab.said("#unready") and tab.cards("#felt") == []
    tab.go("Design")
    tab.rewrite("grops", "groups")
    assert tab.page.locator("#mirror .wrong, #stale:visible, .problem").count() == 0
    tab.fill("Pay of Paar", "lots")
    assert "'lots' is not a number" in tab.said("#mistake") and "lots" not in tab.text.input_value()


def test_an_old_answer_is_never_shown_for_new_rules(visit):
    tab, held = visit(), []
    tab.page.route("**/jobs", lambda route: held.append(route), times=1)
    tab.text.fill(rules("skat-poker", ("pays = 9", "pays = 900"))["text"])
    tab.page.get_by_role("button", name="Stop").wait_for()
    assert "stale" in tab.said("#stale")
    with tab.page.expect_event("requestfailed") as cancelled:
        tab.rewrite("pays = 900", "pays = 19")
    assert cancelled.value is held[0].request and tab.edge.inner_text() == "-94.4383%"


def test_tuning_and_house_rules_write_into_the_text(visit):
    tab = visit()
    tab.choose("Pair Plus")
    tab.fill("House edge to aim at", "5%")
    tab.press("Tune")
    tuned = banco.tune("pair-plus", "5%")
    assert tab.text.input_value() == banco.show(tuned.game).text and tab.edge.inner_text() == f"{tuned.house_edge:.4%}"
    tab.choose("Blackjack duel")
    tab.fill("decks", "2")
    assert tab.edge.inner_text() == edge_of("blackjack-duel", "deck.copies=2")
    tab.page.get_by_label("resplit aces").check()
    expect(tab.text).to_have_value(re.compile("resplit_aces = true"))
    charlie = tab.page.get_by_role("textbox", name="charlie")
    assert charlie.input_value() == ""
    for typed, written in (("5", "charlie = 5"), ("", "charlie = false")):
        charlie.fill(typed)
        expect(tab.text).to_have_value(re.compile(written))


def test_advice_for_picked_cards_goes_when_the_rules_change(visit):
    tab = visit()
    tab.choose("Blackjack")
    tab.go("Ask")
    assert tab.page.locator("#ask-strategy .grid").count() == 3
    tab.go("Advice")
    assert "press “Advise”" in tab.said("#ask-advise")
    tab.press("ten of hearts")
    tab.key("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp", "Enter")
    tab.press("nine of spades")
    tab.press("Take back")
    tab.press("Bank's up card")
    tab.press("two of clubs")
    tab.press("six of clubs")
    tab.press("Advise")
    assert tab.cards("#ask") == ["six of clubs", "a card face down", "ten of hearts", "ace of diamonds"]
    assert "banco advise blackjack 'Th Ad' --up 6c" in tab.said("#ask-advise")
    tab.go("Design")
    tab.page.get_by_label("hit soft 17").check()
    assert tab.cards("#ask") == []


def test_slow_work_shows_its_progress_and_can_be_stopped(visit, server):
    tab = visit()
    tab.go("Ask", "Simulation")
    assert "exact value" in tab.said("#ask-simulate")
    tab.fill("Rounds", "1e13")
    tab.page.get_by_role("button", name="Simulate").click()
    tab.page.get_by_text("An early look").wait_for()
    tab.page.locator("#ask-simulate progress[value]").wait_for()
    tab.press("Stop")
    said = tab.said("#ask-simulate")
    assert "Stopped." in said
    rounds = re.search(r"An early look, at ([\d,]+) of the 10,000,000,000,000 rounds", said)[1]
    assert f"{rounds} rounds simulated" in said and f"--rounds {rounds.replace(',', '')} " in said
    until(lambda: len(server.pool.idle) == len(server.pool.workers))


def test_the_founding_match_by_keyboard(visit):
    tab, match = visit(), banco.play("skat-poker")
    tab.page.get_by_role("tab", name="Design").focus()
    tab.key("ArrowRight", "ArrowRight", "n", "Enter")
    assert tab.said("#round") == "Round 2" and len(tab.cards("#felt")) == 5
    assert f"player {match.rounds[1].player} DM" in tab.page.locator("#table-talk").text_content()
    tab.key("e")
    assert f"The bank is broke after {len(match.rounds)} rounds" in tab.said("#outcome")
    assert tab.page.get_by_role("img", name="player from 50 to 250, bank from 200 to 0").is_visible()


def test_the_trainer_prices_a_mistake_in_blackjack(visit):
    tab = visit()
    tab.choose("Blackjack")
    tab.go("Play")
    tab.stack("Th Kd 6c Ts 9h 9d")
    tab.press("Deal")
    assert tab.cards("#felt") == ["six of clubs", "a card face down", "ten of hearts", "king of diamonds"]
    tab.key("Enter", "h")
    cost = next(option.cost for option in banco.advise("blackjack", "T K", up="6").options if option.move == "hit")
    assert f"Mistake: “hit” costs {cost:.4g} stakes. Best is “stand”." in tab.said("#marks")
    assert f"{cost:.4f}" in tab.said("#score") and tab.said("#outcome") == "Lost 1"


def test_a_button_stays_in_place_for_a_second_click(visit):
    tab = visit()
    tab.choose("Blackjack")
    tab.go("Play")
    tab.stack("2h 2c 6c Ts 3h")
    tab.press("Deal")
    hit = tab.page.get_by_role("button", name="Hit")
    place = hit.bounding_box()["x"]
    tab.key("h", "p")
    assert hit.bounding_box()["x"] == place and tab.page.get_by_role("button", name="Split").is_disabled()
    assert len(tab.cards("#felt")) == 5 and tab.page.locator(".problem").count() == 0


def test_video_poker_by_touch_and_by_keys(visit):
    tab = visit(size=PHONE)
    tab.choose("Jacks or Better")
    tab.go("Play")
    tab.stack("Ah Kh 2c Qh Jh Th")
    tab.page.get_by_role("button", name="Deal").tap()
    for card in ("ace of hearts", "king of hearts", "two of clubs"):
        tab.page.get_by_role("button", name=f"Hold {card}").tap()
    tab.key("3", "4", "5", "d")
    assert tab.said("#marks").startswith("Right: “hold Ah Kh Qh Jh”") and tab.said("#outcome") == "Won 799"
    assert tab.said("#pay-table .lit").split() == ["royal", "flush", "800"]


def test_a_table_game_with_its_piles_and_wagers(visit):
    tab = visit()
    tab.choose("Casino War")
    tab.go("Play")
    tab.stack("9h 9c")
    tab.press("Deal")
    assert sorted(tab.cards("#felt")) == ["nine of clubs", "nine of hearts"] and tab.said("#wagers").endswith("1")
    tab.press("Surrender")
    assert "Best is “war”" in tab.said("#marks") and tab.said("#outcome").startswith("Lost 0.5")


def test_dropped_files_are_judged(visit):
    tab = visit()
    tab.drop(*((name, (EXAMPLES / name).read_bytes()) for name in ("giocatore.bin", "banco.bin")))
    expect(tab.page.locator("#verdict")).to_have_text("Player 1 wins with 19 points.")
    assert tab.cards("#judged")[:2] == ["ace of spades", "eight of diamonds"]
    tab.press("Swap sides")
    assert tab.said("#verdict") == "Player 2 wins with 19 points."
    tab.press("Remove banco.bin")
    tab.press("Remove giocatore.bin")
    tab.fill("Player 1: the bank", "7h 7c 8d 9s Td")
    tab.fill("Player 2: the player", "Ah Ac Ad Ks Kd")
    tab.key("Enter")
    assert tab.said("#verdict") == "Player 2 wins with FullHouse."


def test_downloads(visit):
    tab = visit()
    tab.fill("Pay of Vierer", "19")
    tab.go("Keep")
    assert tab.download("Download the game file") == ("skat-poker.toml", tab.text.input_value().encode())
    tab.fill("Rounds to simulate", "1000")
    name, page = tab.download("Download the report")
    assert name == "skat-poker.html" and b"-94.4383%" in page
    name, workbook = tab.download("Download the workbook")
    assert name == "skat-poker.xlsx" and workbook.startswith(b"PK") and "-o skat-poker.xlsx" in tab.said("#keep")


def test_edits_survive_a_reload_and_a_restart_and_two_tabs_keep_their_own(visit, drafts):
    tabs = {"50": visit(), "60": visit()}
    for pay, tab in tabs.items():
        tab.fill("Pay of Vierer", pay)
    (tab := tabs["50"]).page.reload()
    tab.settle()
    assert tab.edge.inner_text() == edge_of("skat-poker", "pays.Vierer=50")
    with serving(drafts, "skat-poker") as second:
        tab = visit(second.address)
        latest = tab.text.input_value()
        assert tab.page.locator("#edited").is_visible()
        tab.press("Games…")
        tab.page.get_by_role("button", name=re.compile("^skat-poker")).nth(1).click()
        tab.settle()
        assert {latest, tab.text.input_value()} == {each.text.input_value() for each in tabs.values()}


def test_a_tab_leaves_the_draft_that_another_has_open(visit, server):
    def drafts():
        return [draft["rules"]["text"] for draft in server.client.get("shelf").json()["drafts"]]

    (first := visit()).fill("Pay of Vierer", "50")
    visit().press("Back to the original")
    assert drafts() == [first.text.input_value()]
    first.fill("Pay of Vierer", "60")
    assert drafts() == [first.text.input_value()]


def test_a_meter_is_a_field_and_a_long_pay_shows_whole(visit):
    tab = visit()
    tab.choose("Stud progressive")
    tab.fill("meter", "12500000")
    pay = tab.page.get_by_label("Pay of royal flush")
    assert pay.input_value() == "12500000" and pay.evaluate("field => field.scrollWidth <= field.clientWidth")
    assert "meter = 12500000" in tab.text.input_value() and 'pays = "meter"' in tab.text.input_value()


def test_names_stay_text(visit):
    tab, name = visit(), "<img src=x onerror=alert(1)>"
    text = f"""name = "{name}"
about = "{name}"
cards = 2
deck = {{ ranks = ["<i>", "<b>x"], suits = ["<u>", "constructor"], copies = 4 }}
hands = [{{ name = "{name}", groups = [2], pays = 1 }}, {{ name = "</table><i>", pays = -1 }}]
play.currency = "<i>"
"""
    tab.drop(("<i>.toml", text.encode()))
    expect(tab.page.locator("#game-name")).to_have_text(name)
    tab.settle()
    tab.fill(f"Pay of {name}", "2")
    tab.go("Ask", "Known cards", "Play")
    tab.press("Deal")
    tab.press("Games…")
    expect(tab.page.locator("#games")).to_contain_text("<i>.toml")
    assert len(tab.cards("#felt")) == 2 and tab.page.locator("img, i, u, .problem").count() == 0


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_screen_fits_and_names_its_controls(visit, size):
    tab = visit(size=size)
    tab.choose("Lucky Ladies")
    questions = ("Effects of removal", "Counting", "Known cards", "Vary a rule", "Compare")
    for screen in ("Design", "Ask", *questions, "Play", "Judge", "Keep"):
        tab.go(screen)
        if screen == "Play":
            tab.press("Deal")
        assert tab.page.evaluate(FAULTS) == [] and tab.page.locator(".problem").count() == 0
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= size["viewport"]["width"]

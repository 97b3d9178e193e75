"""The race editor, in Chromium."""

from playwright.sync_api import expect

from dicewalk import race

CLASSIC = race.load()


def square(page, number):
    return page.locator(f'#board [data-square="{number}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def shows(page, board):
    expect(page.locator("#answer .headline")).to_contain_text(f"{race.analyze(board).mean:.2f}")


def with_jumps(*jumps, without=()):
    return CLASSIC.replace(jumps=[*(j for j in CLASSIC.jumps if j[0] not in without), *jumps])


def saved(page, name, folder):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_drag_preview_undo_and_save(visit, tmp_path):
    page, laddered = visit(), with_jumps((46, 94))
    square(page, 46).hover()
    page.mouse.down()
    square(page, 94).hover()
    preview = race.analyze(laddered, players=2).game.mean_turns
    expect(page.locator("#hint")).to_contain_text(f"{preview:.2f}")
    shows(page, CLASSIC)
    page.mouse.up()
    shows(page, laddered)
    square(page, 84).drag_to(square(page, 85))
    shows(page, moved := with_jumps((46, 94), (28, 85), without=[28]))
    page.keyboard.press("Control+z")
    shows(page, laddered)
    press(page, "Redo")
    shows(page, moved)
    assert race.load(saved(page, "Save board", tmp_path)).jumps == moved.jumps


def test_a_changed_board_drops_what_is_no_longer_true_and_a_draft_is_kept(visit, tmp_path):
    page = visit()
    page.get_by_label("Start from").select_option("empty")
    shows(page, race.load("empty"))
    square(page, 4).drag_to(square(page, 56))
    assert race.load(saved(page, "Save board", tmp_path)) == race.Board(size=100, jumps=[(4, 56)])
    press(page, "Edit as text")
    page.locator("#text").fill("size = 4")
    page.keyboard.press("Escape")
    press(page, "Edit as text")
    expect(page.locator("#text")).to_be_visible()
    expect(page.locator("#text")).to_have_value("size = 4")


def test_by_keyboard_alone(visit):
    page = visit()
    square(page, 1).focus()
    for key in ("Delete", "ArrowRight", "Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    shows(page, with_jumps((2, 22), without=[1]))
    expect(square(page, 22)).to_be_focused()


def test_by_touch_on_a_phone(visit):
    page = visit(screen="phone")
    square(page, 99).tap()
    square(page, 2).tap()
    shows(page, snaked := with_jumps((99, 2)))
    page.get_by_label("Effects").tap()
    page.get_by_role("combobox", name="Effect").select_option("Go back")
    square(page, 50).tap()
    shows(page, snaked.replace(effects=[{"squares": [50], "move": -3}]))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_rules_follow_and_a_refusal_stands_beside_its_cause(visit):
    page = visit()
    enter(page, "Squares", "50")
    kept = [jump for jump in CLASSIC.jumps if max(jump) <= 50]
    shows(page, small := CLASSIC.replace(size=50, jumps=kept))
    enter(page, "Roll again on", "9")
    expect(page.locator("#settings .problem")).to_contain_text("never roll 9")
    expect(page.get_by_label("Roll again on")).to_have_value("")
    enter(page, "Dice or spinner", "d4")
    shows(page, small.replace(dice="d4"))
    expect(page.locator(".problem")).to_have_count(0)
    page.get_by_label("Heat: turns left").check()
    expect(page.locator("#board")).to_contain_text("Turns still needed")


def test_a_slow_answer_never_overwrites_a_newer_one(visit):
    page, held = visit(), []
    page.route("**/api/race/play", lambda route: held.append(route))
    page.get_by_label("On landing on a token").select_option("swap")
    expect(page.locator("#answer progress")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/play")):
        press(page, "Undo")
    held[0].fulfill(body='{"answer": "stale"}\n')
    expect(page.locator("#answer progress")).to_be_hidden()
    shows(page, CLASSIC)


def test_pin_search_and_report(visit):
    page = visit()
    press(page, "Pin version")
    press(page, "Find a board by length")
    enter(page, "Average length", "70")
    page.locator("#adopt").click()
    expect(page.locator("#answer .headline")).to_contain_text("70.0")
    expect(page.locator("#comparison .headline")).to_contain_text("52.15")
    press(page, "Full report")
    # Its script has run, which the page's policy allows by its hash alone.
    expect(page.frame_locator("iframe").locator("output")).to_contain_text("have finished")
    expect(page.frame_locator("iframe").locator("h1")).to_be_in_viewport()


def test_own_files_open_and_names_stay_text(visit):
    page, name = visit(), "<img src=x onerror=alert(1)>"

    def open_file(text):
        with page.expect_file_chooser() as chooser:
            press(page, "Open a file")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})

    open_file("\0")
    expect(page.locator("#news .problem")).to_contain_text(name)
    open_file("size = 30\nladers = [[3, 17]]")
    expect(page.locator("#text-problem")).to_contain_text("Did you mean 'ladders'?")
    page.locator("#text").fill(page.locator("#text").input_value().replace("lad", "ladd"))
    page.locator("#apply-text").click()
    shows(page, race.load("empty", size=30, jumps=[(3, 17)]))
    expect(page.locator("#news .problem")).to_have_count(0)
    open_file(f'name = "{name}"\nsize = 20\njumps = [[3, 17]]')
    shows(page, race.load("empty", size=20, jumps=[(3, 17)]))
    expect(page.locator("#board")).to_contain_text(name)
    expect(page.locator('img[src="x"]')).to_have_count(0)


def test_work_survives_a_restart_and_travels_in_a_link(visit, start_studio):
    first = start_studio()
    page = visit(server=first)
    page.get_by_label("Start from").select_option("leela")
    page.reload()  # Which may be before the address has caught up.
    shows(page, leela := race.load("leela"))
    link = page.url
    first.stop()
    enter(page, "Start on", "2")
    expect(page.locator("#answer .problem")).to_contain_text("not running")
    second = start_studio(first.port)
    page.goto(second.address)
    shows(page, leela.replace(start=2))
    shows(other := visit(link, server=second), leela)
    other.goto(link[:-30])
    expect(other.locator("#news")).to_contain_text("damaged")
    shows(other, leela)

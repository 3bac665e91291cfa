"""The page, in Chromium. No test depends on which words the model doubts or gets wrong."""

import re

import pytest
from playwright.sync_api import expect

from diacritizer import diacritize, strip
from diacritizer.documents.passages import read_passages
from diacritizer.server.app import PAGE
from experiments.benchmarks.browser import chromium, open_file, wait_until_read
from tests.documents.support import unzipped, zipped
from tests.documents.test_archives import DOCX, paragraph, word_part
from tests.server.support import SENTENCE, running
from tests.support import MARKED

#: Words that no model can be sure of.
AMBIGUOUS = "علم كتب شعر حمل\nقدم ذكر حسب عقد\nملك سلم حكم جمع"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, server):
    """Opens the page in a new browser profile. An error in its scripts, or a request elsewhere, fails the test."""
    contexts, faults = [], []

    def new_page(url=server.url, **settings):
        context = browser.new_context(**{"locale": "en"} | settings)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


def paste(page, text):
    page.fill("#pasted", text)
    page.keyboard.press("Control+Enter")
    wait_until_read(page)
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        wait_until_read(page)


def words(page, state=""):
    return page.locator(f"#sheet .word{state}")


def selected(page):
    return words(page, ".selected").text_content()


def shown(page):
    return page.locator("#sheet p").all_text_contents()


def downloaded(page, button=None):
    with page.expect_download() as download:
        if button:
            page.click("#show-more")
            page.get_by_role("button", name=button).click()
        else:
            page.keyboard.press("Control+s")
    return download.value.suggested_filename, download.value.path().read_bytes()


def spell_first_word(page, keys="2 3 1"):
    words(page).first.click()
    press(page, f"e {keys} Enter")


def reload(page):
    page.reload()
    wait_until_read(page)


def test_the_whole_job_on_a_word_file(visit):
    # Each paragraph has a word that is split between two runs.
    body = "".join(paragraph(line[:2], line[2:]) for line in AMBIGUOUS.splitlines())
    original = zipped(DOCX | {"word/document.xml": word_part("document", body)})
    page = visit()
    open_file(page, "درس.docx", original)
    wait_until_read(page)
    page.locator("#share").press("End")
    corrections = {}
    for keys in ["2", "2", "e 3 8 2 5 Enter"]:
        press(page, "n")
        before = selected(page)
        press(page, keys)
        assert selected(page) != before
        corrections[words(page, ".selected").get_attribute("id")] = selected(page)
    assert selected(page) == "{}ِ{}\u0651ُ{}ٌ".format(*strip(before))

    passages = shown(page)
    reload(page)
    assert shown(page) == passages
    assert {word.get_attribute("id"): word.text_content() for word in words(page, ".settled").all()} == corrections
    name, content = downloaded(page)
    assert name == "درس-diacritized.docx"
    assert read_passages(content, name) == passages
    for place, reading in corrections.items():
        _, passage, word = place.split("-")
        assert read_passages(content, name)[int(passage)].split()[int(word)] == reading
    assert strip(unzipped(content)["word/document.xml"].decode()).encode() == unzipped(original)["word/document.xml"]
    assert unzipped(content)["word/media/صورة.png"] == DOCX["word/media/صورة.png"]


def test_a_choice_steers_the_sentence_and_survives_styles_and_undo(visit):
    page = paste(visit(permissions=["clipboard-read", "clipboard-write"]), "فتح الباب.\n\n  😀 هذا ﻻعب جميـــل")
    at_first = shown(page)
    spell_first_word(page)
    assert shown(page)[0] == "فُتِحَ الْبَابُ."
    for style, written in [("pausal", "فُتِحَ الْبَابْ."), ("noEndings", "فُتِح الْبَاب."), ("partial", "فُتِحَ ")]:
        page.select_option("#style", style)
        wait_until_read(page)
        assert shown(page)[0].startswith(written)
    assert downloaded(page, "Save for fine-tuning")[1].decode() == f"فُتِحَ الْبَابُ.\n{at_first[1]}\n"

    page.select_option("#style", "full")
    reload(page)
    page.click("#copy")
    expect(page.locator("#notice")).to_have_text("The text is copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"فُتِحَ الْبَابُ.\n\n  {at_first[1]}"
    press(page, "Control+z Control+z Control+z")
    assert shown(page) == at_first and not words(page, ".settled").count()
    reload(page)
    press(page, "Control+y Control+Shift+z Control+y")
    assert shown(page)[0] == "فُتِحَ الْبَابُ."
    press(page, "Delete")
    assert shown(page) == at_first


def test_the_control_sets_how_many_words_are_checked_and_enter_works_through_them(visit):
    page = paste(visit(), AMBIGUOUS)
    assert words(page, ".doubtful").count() == 3  # a fifth of 12
    assert words(page, ".doubtful").first.evaluate("word => getComputedStyle(word).borderBottomStyle") == "dotted"
    page.locator("#share").press("Home")
    assert not words(page, ".doubtful").count()
    page.locator("#share").press("End")
    assert words(page, ".doubtful").count() == 6
    press(page, "n")
    for _word in range(12):
        doubtful = {word.get_attribute("id") for word in words(page, ".doubtful:not(.selected)").all()}
        press(page, "Enter")
        assert not doubtful or words(page, ".selected").get_attribute("id") in doubtful
        if not words(page, ".doubtful").count():
            break
    expect(page.locator("#remaining")).to_contain_text("No doubtful word is left")


def test_the_keys_work_under_an_arabic_layout(visit):
    page = paste(visit(), SENTENCE)
    words(page).first.click()
    for key, code in [("ث", "KeyE"), ("٢", "Digit2"), ("ِ", "KeyA"), ("ٌ", "KeyR")]:
        page.dispatch_event("#text", "keydown", {"key": key, "code": code})
    expect(words(page).first).to_have_text("ذُهِبٌ")
    page.dispatch_event("#text", "keydown", {"key": "ئ", "code": "KeyZ", "ctrlKey": True})
    expect(words(page).first).not_to_have_text("ذُهِبٌ")


def test_everywhere_gives_the_stem_to_other_occurrences_and_to_apply(visit):
    text = "قلعة قديمة.\nمشينا إلى القلعة.\nوصلنا إلى قلعة."
    page = paste(visit(), text)
    words(page).last.click()
    press(page, "e 3 3 3 Enter")
    own = selected(page)
    spell_first_word(page, "2 2 1 5")
    page.keyboard.press("a")
    expect(words(page).nth(4)).to_have_text("الْقُلُعَةِ")
    wait_until_read(page)
    assert words(page).last.text_content() == own
    entries = downloaded(page, "Save the word list")[1].decode().splitlines()
    assert entries == ["قُلُعَة"] and diacritize(text, words=entries).splitlines()[1] == shown(page)[1]
    press(page, "Control+z")
    assert shown(page)[1] == diacritize(text).splitlines()[1]


def test_text_that_looks_like_html_stays_text(visit):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    page = visit()
    open_file(page, "<img src=x>.txt", f"{markup} ذه<b>ب</b> الولد &amp; <h1>هنا</h1>".encode())
    wait_until_read(page)
    spell_first_word(page)
    assert shown(page)[0].startswith(f"{markup} ذُهِ<b>بَ</b>")
    expect(page.locator("#document-name")).to_have_text("<img src=x>.txt")
    page.click("#home")
    expect(page.locator("#saved a")).to_have_text("<img src=x>.txt")
    open_file(page, "<img src=x>.pdf", b"%PDF-1.7")
    expect(page.locator("#problem")).to_contain_text("<img src=x>.pdf is a PDF")
    assert page.locator("body :is(img, script, b)").count() == 1  # the icon
    assert page.title() == "Proofread diacritics"


def test_a_stopped_server_loses_nothing_and_another_port_takes_the_saved_file(visit):
    with running() as first:
        page = paste(visit(first.url), "فتح الباب.")
    words(page).first.click()
    for key in "e231":
        page.keyboard.press(key)
    expect(page.locator("#offline")).to_be_visible()
    expect(words(page).first).to_have_text("فُتِحَ")
    page.click("#download")
    expect(page.locator("#problem")).to_contain_text("needs the server")
    saved = downloaded(page, "Save the work as a file")
    with running(first.port):
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.locator("#sheet p")).to_have_text("فُتِحَ الْبَابُ.")
        reload(page)
        assert downloaded(page)[1].decode() == "فُتِحَ الْبَابُ."

    page = visit()
    open_file(page, saved[0], saved[1][:-9])
    expect(page.locator("#problem")).to_contain_text("damaged")
    page.fill("#pasted", SENTENCE)
    open_file(page, *saved)
    wait_until_read(page)
    assert downloaded(page)[1].decode() == "فُتِحَ الْبَابُ."
    page.click("#home")
    page.reload()
    expect(page.locator("#pasted")).to_have_value(SENTENCE)  # a draft that was never begun is work too


def test_two_tabs_share_their_corrections(visit):
    one = paste(visit(), "فتح الباب.\nكسر الزجاج.")
    other = one.context.new_page()
    other.goto(one.url)
    wait_until_read(other)
    spell_first_word(one)
    words(other).nth(2).click()
    press(other, "e 2 3 1")
    for page in one, other:
        expect(words(page, ".settled")).to_have_text(["فُتِحَ", "كُسِرَ"])
    other.click("#home")
    other.on("dialog", lambda dialog: dialog.accept())
    other.get_by_role("button", name="Delete").click()
    expect(one.locator("#problem")).to_contain_text("not saved in this browser")


def test_a_browser_that_cannot_save_says_so_and_still_works(visit):
    page = visit()
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') } }")
    spell_first_word(paste(page, "فتح الباب."))
    expect(page.locator("#problem")).to_contain_text("cannot save your work")
    assert downloaded(page)[1].decode() == "فُتِحَ الْبَابُ."


def test_a_refused_file_opens_once_its_encoding_is_named(visit):
    page = visit()
    page.click("#begin")
    expect(page.locator("#problem")).to_contain_text("no Arabic text")
    open_file(page, "old.txt", SENTENCE.encode("cp1256"))
    expect(page.locator("#problem")).to_contain_text("not utf-8")
    page.select_option("#encoding", "cp1256")
    page.click("#retry")
    wait_until_read(page)
    assert downloaded(page)[1].decode("cp1256") == diacritize(SENTENCE)


def test_only_the_visible_part_of_a_long_document_is_drawn(visit):
    bare = strip(MARKED).split()
    text = " ".join(bare * (4000 // len(bare))) + " فتح"
    page = visit()
    page.route(
        "**/passages/analyze",
        lambda route: (expect(page.locator("#progress")).to_be_visible(), route.fallback()),
        times=1,
    )
    open_file(page, "book.txt", text.encode())
    wait_until_read(page)
    expect(page.locator("#progress")).to_be_hidden()
    assert 0 < words(page).count() < 1500
    page.evaluate("document.getElementById('text').scrollTop = 1e9")
    expect(page.locator("#sheet > div:last-child .word").last).to_be_attached()
    words(page).last.click()
    press(page, "e 2 3 1")
    reload(page)
    expect(words(page, ".selected")).to_be_in_viewport()
    marked = downloaded(page)[1].decode()
    assert marked.endswith("فُتِحَ") and strip(marked) == text


def test_on_a_phone_in_arabic(visit):
    page = visit(locale="ar", viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
    assert page.get_attribute("html", "dir") == "rtl"
    paste(page, AMBIGUOUS)
    words(page).first.tap()
    page.get_by_role("button", name="حرفًا حرفًا").tap()
    page.get_by_role("button", name="كسرتان").tap()
    expect(words(page).first).to_have_text(re.compile("^عٍ"))
    for _language in range(2):
        for control in page.locator("button:visible, select:visible, input:visible").all():
            expect(control).to_be_in_viewport(ratio=0.99)
            expect(control).to_have_accessible_name(re.compile(r"\S"))
        page.tap("#language")
    expect(words(page, ".selected")).to_be_in_viewport()
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]


def test_every_message_that_is_used_is_there_in_both_languages():
    messages = (PAGE / "scripts" / "messages.js").read_text("utf-8")
    pairs = re.findall(r'^  (\w+): \[\s*"(.+?)",\s*"(.+?)",?\s*\]', messages, re.MULTILINE)
    sources = "".join(path.read_text("utf-8") for path in [PAGE / "index.html", *PAGE.glob("scripts/*.js")])
    assert set(re.findall(r'(?:data-text=|data-label=|say\()"(\w+)"', sources)) <= {name for name, _, _ in pairs}
    for name, arabic, english in pairs:
        assert f'"{name}"' in sources
        assert re.findall(r"\{\d\}", arabic) == re.findall(r"\{\d\}", english)

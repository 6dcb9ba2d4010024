"""The HTML page, in a real browser."""

import json

import pytest


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report's page. At the end, the browser must have complained of nothing and fetched nothing else."""
    file = tmp_path / "page.html"

    def open_page(repo, *args, fragment=""):
        file.write_bytes(repo.run("report", "--format", "html", *args).out.encode("ascii"))
        browser.resize(1280, 900)
        browser.open(file.as_uri() + fragment)
        return browser

    yield open_page
    assert browser.seen("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening") == []
    assert {item["request"]["url"] for item in browser.seen("Network.requestWillBeSent")} == {file.as_uri()}


def starts(page):
    return sorted(text.split()[0] for text in page.texts(".statement"))


def test_the_knowledge_can_be_searched_filtered_and_seen_by_folder(kiln, visit):
    kiln.teach()
    kiln.commit("Document", {"docs/api/size.md": "Größe is given in bytes.\n"})
    kiln.run("extract")
    kiln.add("Sizes are bytes, because the café's API counts so.", "--kind", "term", "--cite", "docs/api/size.md:1")
    new = kiln.add("Use pnpm, never npm.", "--kind", "workflow")
    kiln.run("supersede", kiln.add("Install with yarn classic."), new)
    kiln.disturb()
    page = visit(kiln)

    assert page.texts("h1") == ["What repo knows"]
    assert starts(page) == ["Never", "Sizes", "Use", "Write"]
    assert page.texts(".figure strong") == ["2", "1", "0", "1"]
    fresh, stale, _ = page.value("[...document.querySelectorAll('#picture .bar span')].map((x) => x.offsetWidth)")
    assert fresh == pytest.approx(2 * stale, abs=2)

    page.click(".figure.stale")
    assert starts(page) == ["Write"]
    assert page.texts('.row[data-mark="+"]') == ["store.defer(manifest)"]
    page.click('[data-key="clear"]')
    page.click('[data-key="kind=term"]')
    page.click('[data-key="kind=workflow"]')
    assert starts(page) == ["Sizes", "Use"]
    page.click('[data-key="clear"]')
    page.click('[data-key="status=superseded"]')
    assert starts(page) == ["Install"]
    page.click('[data-key="status=superseded"]')

    page.click('[data-key="view=folder"]')
    assert page.texts("h2.folder") == ["docs/api/", "kiln/", "No file"]
    page.click('[data-key="folder=docs/"]')
    page.click('[data-key="folder=docs/api/"]')
    assert (starts(page), page.texts(".trail")) == (["Sizes"], ["All / docs / api"])
    page.click('[data-key="folder="]')

    page.type("/CAFE bytes")
    assert (starts(page), page.texts("#summary")) == (["Sizes"], ["1 of 5 capturesClear filters"])
    assert starts(visit(kiln, fragment=page.value("location.hash"))) == ["Sizes"]
    page.type("/zzz")
    assert page.texts(".empty") == ["No capture matches."]


def test_a_branchs_page_has_both_answers_and_the_command(kiln, visit):
    kiln.teach()
    kiln.disturb()
    page = visit(kiln, "main..topic")
    assert page.texts("main h2") == ["This branch disturbs 1 approved capture", "This branch teaches 1 thing"]
    assert page.texts(".change") == ["This branch changes kiln/upload.py:2-4."]
    assert page.texts(".commands pre")[1] == "\n".join(kiln.json("report")["commands"])
    assert "if" in page.texts("pre .magenta")
    page.resize(360, 700)
    assert page.value("document.documentElement.scrollWidth") <= 360


def test_text_stays_text(make_repo, visit, hostile):
    repo = make_repo("<b>$x é")
    path = '<img src=x onerror=alert(1)>"/a.html'
    repo.commit("Start", {path: f"{hostile}\n"})
    repo.add(hostile, "--cite", f"{path}:1", "--reason", f"<i>{hostile}")
    page = visit(repo)
    page.click('nav [data-key^="folder="]')
    assert page.texts("h1") == ["What <b>$x é knows"]
    assert page.texts(".statement") == [hostile.replace("`a<b>`", "a<b>")]
    assert page.texts("pre") == [hostile]
    assert page.value("[window.hacked, document.querySelectorAll('img, a, b, i').length]") == [None, 0]


def test_many_captures_come_a_hundred_at_a_time(repo, visit):
    evidence = [{"path": "README.md", "lines": [1, 1]}]
    lines = [{"statement": f"Part w{n} needs x{n} and y{n}.", "kind": "fact", "evidence": evidence} for n in range(130)]
    repo.run("add", "--from", "-", stdin="\n".join(map(json.dumps, lines)))
    page = visit(repo)
    assert len(page.texts("article")) == 100
    page.click("#more")
    assert (len(page.texts("article")), page.texts("#more")) == (130, [])


def test_an_empty_repository_has_a_page(make_repo, visit):
    assert "no captures yet" in visit(make_repo("new")).texts(".empty")[0]


def test_a_reworded_capture_has_both_wordings(kiln, visit):
    kiln.commit("Begin", {"notes.txt": "begin\n"})
    kiln.run("edit", kiln.known, "--statement", "Send the manifest last.")
    page = visit(kiln, "main..topic")
    assert "This branch revises 1 approved capture" in page.texts("h2") and starts(page) == ["Send"]
    assert page.texts("article > dl dd")[0].startswith("Write the manifest first")

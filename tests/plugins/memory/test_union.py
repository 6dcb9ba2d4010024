import pytest

OURS, THEIRS = "Use pnpm for the dashboard.", "Rotate the signing certificate every spring."


def diverge(kiln, on_topic, on_main):
    kiln.git("switch", "-qc", "topic")
    kiln.commit("Begin the topic")
    on_topic()
    kiln.commit("Topic")
    kiln.git("switch", "-q", "main")
    kiln.commit("Go on")
    on_main()
    kiln.commit("Main")


def resolve(kiln, *command, style="merge"):
    assert kiln.spawn("git", "-c", f"merge.conflictStyle={style}", *command).status == 1
    assert "<<<<<<<" in kiln.text
    result = kiln.run("apply", "--yes")
    kiln.assert_settled()
    return result


def numbers(kiln):
    return {item["summary"]: item["id"][-3:] for item in kiln.items}


def replacing(kiln, old, new):
    return lambda: kiln.write(kiln.FILE, kiln.text.replace(old, new))


@pytest.mark.parametrize("style", ["merge", "zdiff3"])
def test_both_sides_are_kept_and_only_the_colliding_id_changes(old_kiln, style):
    def on_topic():
        old_kiln.remember(THEIRS, "--cite", "kiln/upload.py:1")
        old_kiln.remember("Keep thumbnails under one megabyte.")

    before = old_kiln.items
    diverge(old_kiln, on_topic, lambda: old_kiln.remember(OURS, "--cite", "kiln/upload.py:4"))
    result = resolve(old_kiln, "merge", "topic", style=style)
    assert old_kiln.items[:2] == before and "# the big outage" in old_kiln.text
    assert list(numbers(old_kiln).items())[2:] == [
        (OURS, "001"),
        (THEIRS, "003"),
        ("Keep thumbnails under one megabyte.", "002"),
    ]
    assert "leaves out" not in result.err
    old_kiln.commit("Merge")
    old_kiln.assert_settled()


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_the_default_branch_keeps_its_ids_when_both_made_the_file(kiln, command):
    diverge(kiln, lambda: kiln.remember(THEIRS), lambda: kiln.remember(OURS))
    kiln.git("switch", "-q", "topic")
    resolve(kiln, command, "main")
    assert numbers(kiln) == {OURS: "001", THEIRS: "002"}


def test_a_capture_written_on_both_sides_is_kept_once(kiln):
    shared = kiln.add("Keep thumbnails under one megabyte.")
    diverge(
        kiln,
        lambda: (kiln.remember(THEIRS), kiln.approve(shared)),
        lambda: (kiln.approve(shared), kiln.remember(OURS)),
    )
    resolve(kiln, "merge", "topic")
    assert len(kiln.items) == len({item["id"] for item in kiln.items}) == 3


def test_changes_to_neighbouring_fields_are_both_kept(old_kiln):
    diverge(
        old_kiln,
        replacing(old_kiln, "  confidence: high", "  confidence: low"),
        replacing(old_kiln, "  status: active", "  status: stale"),
    )
    resolve(old_kiln, "merge", "topic")
    expected = old_kiln.BY_HAND.replace("  confidence: high", "  confidence: low")
    assert old_kiln.text == expected.replace("  status: active", "  status: stale")


def test_a_field_changed_on_both_sides_is_reported(old_kiln):
    diverge(old_kiln, replacing(old_kiln, "storage\n", "ops\n"), replacing(old_kiln, "storage\n", "web\n"))
    assert "owner of mem-20200302-001: ops" in resolve(old_kiln, "merge", "topic").err
    assert old_kiln.items[0]["owner"] == "web"


def test_imported_items_keep_their_comments_and_captures_when_renumbered(old_kiln):
    def adding(summary):
        item = (
            f"# About {summary}\n- id: mem-20200302-003\n  type: fact\n  title: {summary}\n  summary: {summary}\n"
            "  source_refs: [{path: chat, note: said}]\n  confidence: low\n  status: active\n"
            "  created_at: '2020-03-02'\n  updated_at: '2020-03-02'\nreviewers:"
        )
        return lambda: (replacing(old_kiln, "reviewers:", item)(), old_kiln.run("memory", "import"))

    diverge(old_kiln, adding(THEIRS), adding(OURS))
    resolve(old_kiln, "merge", "topic")
    assert (numbers(old_kiln)[OURS], numbers(old_kiln)[THEIRS]) == ("003", "004")
    assert f"# About {THEIRS}\n- id: mem-20200302-004" in old_kiln.text
    old_kiln.commit("Merge")
    old_kiln.assert_settled()


def test_an_item_deleted_on_one_side_stays_deleted(kiln):
    kiln.remember("Keep thumbnails under one megabyte.")
    one_item = kiln.text
    kiln.remember(OURS)
    kiln.commit("Remember")
    diverge(kiln, lambda: kiln.write(kiln.FILE, one_item), lambda: kiln.remember(THEIRS))
    assert kiln.spawn("git", "merge", "topic").status == 1
    kiln.run("apply", "--yes")
    assert list(numbers(kiln)) == ["Keep thumbnails under one megabyte.", THEIRS]


def test_a_conflict_is_read_before_it_is_resolved(kiln):
    diverge(kiln, lambda: kiln.remember(THEIRS), lambda: kiln.remember(OURS))
    kiln.spawn("git", "merge", "topic")
    assert "git knowledge apply" in kiln.run("memory", "validate", status=1).out
    assert kiln.json("apply", "--check", status=1)["drift"] == []
    kiln.remember("Keep thumbnails under one megabyte.")
    assert list(numbers(kiln).values()) == ["001", "002", "003"]


def test_a_half_removed_conflict_is_refused(old_kiln):
    replacing(old_kiln, "  owner:", "<<<<<<< HEAD\n  owner:")()
    assert f"{old_kiln.FILE}:19" in old_kiln.run("apply", "--yes", status=1).err


def test_a_repeated_id_is_renumbered_without_a_conflict(kiln):
    kiln.remember(OURS)
    kiln.remember(THEIRS)
    before = kiln.text
    replacing(kiln, '-002"', '-001"')()
    kiln.run("apply", "--yes")
    assert kiln.text == before

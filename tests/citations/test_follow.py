"""Each state of a citation, through real history."""

import pytest

OTHER = "import os\n\n\ndef save(store, manifest, chunks):\n    os.sync()\n"
SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lM6"


def test_lines_that_stay_are_intact_though_their_file_changes(repo, cited, upload, standing):
    assert standing(repo) == ("intact", "upload.py:7-11")
    repo.commit(files={"upload.py": upload.replace("2**attempt", "1")})
    assert standing(repo) == ("intact", "upload.py:7-11")


def test_shifted_and_renamed_lines_have_moved(repo, cited, upload, standing):
    repo.commit(files={"upload.py": f"import os\n{upload}"})
    assert standing(repo) == ("moved", "upload.py:8-12")
    for old, new in [("upload.py", "-send it.py"), ("-send it.py", 'é"\t.py')]:
        repo.git("mv", "--", old, new)
        repo.commit()
        assert standing(repo) == ("moved", f"{new}:8-12")


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: text.encode("utf-16")])
def test_another_encoding_or_line_ending_is_no_change(repo, cited, upload, standing, saved):
    repo.commit(files={"upload.py": saved(upload)})
    assert standing(repo) == ("intact", "upload.py:7-11")


def test_reindented_lines_have_moved(repo, cited, upload, standing):
    repo.commit(files={"upload.py": upload.replace("    ", "\t")})
    assert standing(repo) == ("moved", "upload.py:7-11")


def test_a_block_is_followed_from_file_to_file_and_then_through_an_edit(repo, cited, upload, block, standing):
    repo.commit(files={"other.py": OTHER})
    repo.commit(files={"upload.py": upload.replace(block, ""), "other.py": OTHER + block})
    assert standing(repo) == ("moved", "other.py:6-10")
    repo.commit(files={"other.py": OTHER, "third.py": block})
    assert standing(repo) == ("moved", "third.py:1-5")
    repo.commit(files={"third.py": block.replace("True", "False")})
    assert standing(repo) == ("changed", "third.py:1-5")


def test_a_block_edited_as_it_moves_is_changed(repo, cited, upload, block, standing):
    repo.commit(files={"upload.py": upload.replace(block, ""), "other.py": OTHER + block.replace("True", "False")})
    assert standing(repo) == ("changed", "other.py:6-10")


@pytest.mark.parametrize("copy_first", [True, False])
def test_a_copy_made_at_another_time_is_not_a_move(repo, cited, upload, block, standing, copy_first):
    commits = [{"other.py": OTHER + block}, {"upload.py": upload.replace(block, "")}]
    for files in commits if copy_first else commits[::-1]:
        repo.commit(files=files)
    assert standing(repo) == ("gone", "upload.py:7-11")


def test_our_own_files_are_no_place_to_move_to(repo, cited, upload, standing):
    (repo.path / "upload.py").unlink()
    repo.commit(files={"doc.md": f"<!-- git-knowledge: {cited} -->\n{upload}"})
    assert standing(repo) == ("gone", "upload.py:7-11")


def test_a_move_inside_a_merged_branch_is_followed(repo, upload, standing):
    repo.git("switch", "-c", "topic")
    repo.commit(files={"upload.py": upload})
    repo.add("Retrying reports failure instead of raising", "--cite", "upload.py:20")
    repo.git("mv", "upload.py", "send.py")
    repo.commit()
    repo.git("switch", "main")
    assert standing(repo) == ("unverifiable", "upload.py:20-20")
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    assert standing(repo) == ("moved", "send.py:20-20")


def test_a_citation_follows_its_project_into_a_subtree(repo, upload, standing):
    repo.git("switch", "--orphan", "library")
    repo.commit(files={"upload.py": upload})
    repo.add("Retrying reports failure instead of raising", "--cite", "upload.py:20")
    repo.git("switch", "main")
    repo.commit(files={"older_copy.py": upload})
    repo.git("merge", "--strategy=ours", "--no-commit", "--allow-unrelated-histories", "library")
    repo.git("read-tree", "--prefix=lib/", "-u", "library")
    repo.commit("Take in the library")
    assert standing(repo) == ("moved", "lib/upload.py:20-20")


def test_a_change_comes_with_its_diff_and_no_secret(repo, cited, upload):
    repo.commit(files={"upload.py": upload.replace("durable=True", f'token="{SECRET}"')})
    (capture,) = repo.json("verify")["captures"]
    assert capture["citation"] == "changed"
    assert "-    store.write(manifest.name, manifest.body, durable=True)\n" in capture["diff"]
    assert '+    store.write(manifest.name, manifest.body, token="[redacted]")\n' in capture["diff"]
    assert SECRET not in str(capture) + repo.run("verify").out
    assert SECRET.encode() not in (repo.path / ".git/knowledge/index.sqlite").read_bytes()


def test_the_code_below_a_cited_comment_counts(repo, upload, standing):
    repo.commit(files={"upload.py": upload})
    repo.add("The manifest goes first because of the sweeper", "--cite", "upload.py:7-8")
    repo.commit(files={"upload.py": "\n" + upload.replace("    ", "  ")})
    assert standing(repo) == ("moved", "upload.py:8-9")
    repo.commit(files={"upload.py": upload.replace("durable=True", "durable=False")})
    assert standing(repo) == ("changed", "upload.py:7-9")


def test_a_file_that_became_binary_or_a_link_has_lost_its_lines(repo, cited, standing):
    repo.commit(files={"upload.py": b"\0\1\2"})
    assert standing(repo)[0] == "gone"
    (repo.path / "upload.py").unlink()
    (repo.path / "upload.py").symlink_to("README.md")
    repo.commit()
    assert standing(repo)[0] == "gone"


def test_the_quote_serves_once_the_commit_is_destroyed(repo, cited, upload, standing, squash_away):
    repo.commit(files={"upload.py": f"import os\n{upload}"})
    squash_away(repo)
    assert standing(repo) == ("moved", "upload.py:8-12")
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    assert standing(repo) == ("changed", "upload.py:7-11")
    repo.commit(files={"upload.py": "pass\n"})
    assert standing(repo)[0] == "gone"


def test_the_quote_finds_a_file_that_was_renamed_before_the_squash(repo, cited, upload, standing, squash_away):
    (repo.path / "upload.py").unlink()
    repo.commit(files={"send.py": f"import os\n{upload}"})
    squash_away(repo)
    assert standing(repo) == ("moved", "send.py:8-12")


def test_knowledge_of_a_destroyed_branch_that_never_landed_is_unverifiable(repo, cited, standing, squash_away):
    (repo.path / "upload.py").unlink()
    repo.commit()
    squash_away(repo)
    assert standing(repo)[0] == "unverifiable"


def test_a_cut_and_redacted_quote_still_sees_a_change_beyond_its_end(repo, standing, squash_away):
    text = f'token = "{SECRET}"\n' + "".join(f"setting_number_{n} = compute_the_value({n})\n" for n in range(60))
    repo.commit(files={"long.py": text})
    repo.add("These settings are computed in this order on purpose", "--cite", "long.py:1-61")
    repo.commit(files={"long.py": f"import os\n{text}"})
    squash_away(repo)
    assert standing(repo) == ("moved", "long.py:2-62")
    repo.commit(files={"long.py": text.replace("value(58)", "value(0)")})
    assert standing(repo) == ("changed", "long.py:1-61")


def test_an_uncommitted_file_is_found_by_its_quote_once_committed(repo, upload, standing):
    repo.write("upload.py", upload)
    repo.add("The manifest goes first because of the sweeper", "--cite", "upload.py:7-11")
    assert standing(repo)[0] == "unverifiable"
    repo.commit(files={"upload.py": f"import os\n{upload}"})
    assert standing(repo) == ("moved", "upload.py:8-12")
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    assert standing(repo) == ("changed", "upload.py:7-11")


def clone_with_knowledge(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone("clone", *options)
    clone.git("fetch", "--no-filter", "origin", "refs/knowledge/*:refs/knowledge/*")
    return clone


def test_a_shallow_clone_raises_no_alarm_until_it_is_deepened(repo, cited, upload, standing):
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    clone = clone_with_knowledge(repo, "--depth=1")
    assert standing(clone)[0] == "unverifiable"
    assert "--unshallow" in clone.run("verify").err
    clone.git("fetch", "--unshallow")
    assert standing(clone)[0] == "changed"


def test_a_partial_clone_fetches_nothing(repo, cited, upload, standing):
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    clone = clone_with_knowledge(repo, "--filter=blob:none")
    objects = clone.git("count-objects", "-v")
    assert standing(clone)[0] == "unverifiable"
    assert clone.git("count-objects", "-v") == objects
    clone.git("show", "HEAD~:upload.py")
    assert standing(clone)[0] == "changed"


def test_without_the_commit_a_twin_does_not_hide_a_change(repo, standing, squash_away):
    def handlers(limit):
        return f"def upload():\n    check_the_quota(limit={limit})\n\n\ndef download():\n    check_the_quota(limit=5)\n"

    repo.commit(files={"api.py": handlers(5)})
    repo.add("Five uploads at once is what the disk can take", "--cite", "api.py:2")
    repo.commit(files={"api.py": handlers(5) + "done()\n"})
    squash_away(repo)
    repo.commit(files={"api.py": handlers(9)})
    assert standing(repo) == ("changed", "api.py:2-2")


def test_code_put_between_the_lines_and_taken_out_again_is_no_change(repo, cited, upload, standing):
    between = "".join(f"    unrelated_statement_number_{number}()\n" for number in range(60))
    repo.commit(files={"upload.py": upload.replace("    for chunk", f"{between}    for chunk")})
    (repo.path / "upload.py").unlink()
    repo.commit(files={"unrelated.py": between, "send.py": upload})
    assert standing(repo) == ("moved", "send.py:7-11")


def coercer(name, part, body):
    head = f"def {name}({part}: str | bytes, encoding: str | None = None) -> bytes:"
    return f'{head}\n    """\n    Coerce str/bytes into a strict header {part}.\n    """\n{body}\n\n'


@pytest.mark.parametrize("path", ["utils.py", "models.py"])
@pytest.mark.parametrize("twin_first", [True, False])
def test_a_function_renamed_beside_a_new_twin_is_cited_alone(repo, upload, standing, path, twin_first):
    body = (
        "    if isinstance(value, bytes):\n        return value\n    if not isinstance(value, str):\n"
        '        raise TypeError(f"Header value must be str or bytes")\n    return value.encode(encoding or "ascii")\n'
    )
    twin = coercer("_key", "key", '    return key if isinstance(key, bytes) else key.encode(encoding or "ascii")\n')
    repo.commit("Add", {"utils.py": coercer("header_value", "value", body) + upload, "models.py": upload})
    repo.add("Header values must be bytes, because the parser rejects text", "--cite", "utils.py:1-9")
    renamed = coercer("_header_value", "value", body)

    repo.commit("Move", {"utils.py": upload, path: (twin + renamed if twin_first else renamed + twin) + upload})

    assert standing(repo) == ("changed", f"{path}:8-16" if twin_first else f"{path}:1-9")


@pytest.mark.parametrize(("path", "citation"), [("notes.md", "moved"), ("notes.txt", "changed")])
def test_other_bullets_and_emphasis_marks_are_no_change_in_markdown(repo, standing, path, citation):
    repo.commit("Note", {path: "# Uploads\n\n* The proxy buffers *whole* requests before it sends them.\n"})
    repo.add("Never stream progress, because the proxy buffers whole requests", "--cite", f"{path}:3")

    repo.commit("Format", {path: "# Uploads\n\n- The proxy buffers _whole_ requests\n  before it sends them.\n"})

    assert standing(repo) == (citation, f"{path}:3-4")

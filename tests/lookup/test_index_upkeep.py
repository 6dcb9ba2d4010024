from git_knowledge.store import reindex


def test_after_a_pull_only_what_is_new_is_read_into_the_index(kiln, monkeypatch):
    origin = kiln.clone("origin.git", "--bare")
    ann, bob = origin.clone("ann"), origin.clone("bob")
    untouched, approved = (ann.add(f"The kiln needs {thing}") for thing in ("glaze", "wood"))
    ann.run("push")
    bob.run("pull")
    own = bob.add("Stack the shelves from the back")
    new = ann.add("Cool it slowly overnight")
    ann.run("approve", approved, "--yes")
    ann.run("push")

    read, put_folders = [], reindex.put_folders

    def watched(store, folders, private):
        read.extend(folders)
        put_folders(store, folders, private)

    monkeypatch.setattr(reindex, "put_folders", watched)
    bob.run("pull")
    statuses = {capture["id"]: capture["status"] for capture in bob.captures()}
    assert statuses == {untouched: "staged", own: "staged", new: "staged", approved: "approved"}
    assert set(read) == {new, approved}

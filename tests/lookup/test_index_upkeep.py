from git_knowledge.store.index import Index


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

    read, put = [], Index.put

    def watched(index, states):
        states = list(states)
        read.extend(state.id for state in states)
        put(index, states)

    monkeypatch.setattr(Index, "put", watched)
    bob.run("pull")
    statuses = {capture["id"]: capture["status"] for capture in bob.captures()}
    assert statuses == {untouched: "staged", own: "staged", new: "staged", approved: "approved"}
    assert set(read) == {new, approved}

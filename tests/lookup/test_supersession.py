from itertools import pairwise

import pytest


@pytest.mark.parametrize("size", [2, 3])
def test_captures_that_supersede_each_other_in_a_ring_all_stand(kiln, know, ids, size):
    ring = [know(f"Fire it with {fuel}", "--cite", "src/fire.py:2") for fuel in ("wood", "gas", "coal")[:size]]
    origin = kiln.clone("origin.git", "--bare")
    kiln.git("remote", "add", "origin", str(origin.path))
    kiln.run("push")
    other = origin.clone("other")
    other.run("pull")
    other.run("supersede", ring[-1], ring[0])
    other.run("push")
    for old, new in pairwise(ring):
        kiln.run("supersede", old, new)
    assert ids("list") == [ring[-1]]
    kiln.run("pull")
    for command in (["list"], ["why", "src/fire.py"], ["context", "src/fire.py"]):
        assert sorted(ids(*command)) == sorted(ring)


def test_reverting_a_successor_brings_the_old_rule_back(kiln, know, ids):
    kiln.git("remote", "add", "origin", str(kiln.clone("origin.git", "--bare").path))
    old = know("Fire it with wood.")
    kiln.commit("Write it down")
    moved = kiln.commit("Move to gas", {"fuel": "gas\n"})
    new = know("Light the gas burner.", "--cite", "fuel:1", "--scope", "project")
    kiln.run("supersede", old, new)
    assert ids("context") == [new]
    kiln.git("revert", "--no-edit", moved)
    kiln.run("pull")
    assert ids("context") == [old]

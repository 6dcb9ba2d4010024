import shutil

from git_knowledge.git.process import Git
from git_knowledge.git.trees import TreeLister, every_node


def test_a_listing_made_from_the_last_is_the_same_as_a_fresh_one(repo):
    first = repo.commit("Start", {"kiln": "a file\n", "glaze/blue/mix.txt": "cobalt\n", "fire.sh": "true\n"})
    (repo.path / "kiln").unlink()
    shutil.rmtree(repo.path / "glaze")
    (repo.path / "fire.sh").chmod(0o755)
    (repo.path / "link").symlink_to("fire.sh")
    (repo.path / "clay").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},clay")
    second = repo.commit("Swap files and folders", {"kiln/door\té.txt": "shut\n", "glaze": "a file\n"})
    git = Git(str(repo.path))
    lister, commits = TreeLister(git), (first, second, second, first)
    listings = [lister.every_node(commit) for commit in commits]
    assert listings == [every_node(git, commit) for commit in commits]
    assert listings[1]["clay"] == ("160000", first)

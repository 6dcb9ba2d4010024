import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parent.parent / ".ci/check_imports.py"


@pytest.mark.parametrize(
    ("path", "source", "status"),
    [
        ("git_knowledge/a.py", "import git_knowledge_dex", 1),
        ("git_knowledge/store/a.py", "def f():\n    from dulwich import repo", 1),
        ("git_knowledge/git/a.py", "from dulwich import objects", 0),
        ("git_knowledge/store/a.py", "repo.git.run('gc')", 1),
        ("git_knowledge/git/a.py", "repo.git.run('gc')", 0),
        ("plugins/git_knowledge_a/a.py", "from git_knowledge import session", 1),
        ("plugins/git_knowledge_a/a.py", "from git_knowledge_ab import x", 1),
        ("plugins/git_knowledge_a/a.py", "from git_knowledge import api\nimport git_knowledge_a.b", 0),
    ],
)
def test_the_check_of_the_import_rules(repo, path, source, status):
    repo.write(path, source)
    assert repo.spawn(sys.executable, str(CHECK), str(repo.path)).status == status

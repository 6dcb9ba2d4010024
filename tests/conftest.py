import gc
import os

import pytest
from hypothesis import settings

pytest_plugins = ["git_knowledge.testing"]

#: Fixtures that are slow to start. All the tests that use one go to the same worker.
STARTED_ONCE = ("gitea", "browser")

# The same examples in every run, so that a failure can be repeated. To explore: GIT_KNOWLEDGE_RANDOM=1 pytest
settings.register_profile(
    "seeded", derandomize=not os.environ.get("GIT_KNOWLEDGE_RANDOM"), deadline=None, database=None
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """More than there are cores, since some tests mostly wait: for a server, a timeout or a background push."""
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS") or (os.cpu_count() or 1) + 2)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in STARTED_ONCE:
            if name in item.fixturenames:
                item.add_marker(pytest.mark.xdist_group(name))


def pytest_collection_finish():
    # The collected tests live to the end, so the garbage collector need not go through them again and again.
    gc.freeze()

import subprocess
import sys

# In a process of its own, so that it finds our patterns alone, wherever a module keeps them.
FIND = r"""
import gc, importlib, pathlib, re, sys
from re import _parser
from git_knowledge.text.patterns import _Lazy

def has_possessive_group(node):
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0] not in (_parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY):
            return True
    return isinstance(node, (tuple, list, _parser.SubPattern)) and any(map(has_possessive_group, node))

assert has_possessive_group(_parser.parse("a(?:bc)*+"))
for folder in (pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[1], "plugins")):
    for file in folder.glob("git_knowledge*/**/[!_]*.py"):
        importlib.import_module(".".join(file.relative_to(folder).with_suffix("").parts))
lazy = [(item.pattern, item._flags) for item in gc.get_objects() if type(item) is _Lazy]
compiled = [(item.pattern, item.flags) for item in gc.get_objects() if type(item) is re.Pattern]
assert lazy and compiled
for source, flags in (*lazy, *compiled):
    if has_possessive_group(_parser.parse(source, flags)):
        print(source)
"""


def test_no_pattern_repeats_a_group_possessively(request):
    """Python before 3.11.5, as in Debian 12, matches that wrongly, and secrets then got through."""
    found = subprocess.run([sys.executable, "-c", FIND, request.config.rootpath], capture_output=True, text=True)
    assert (found.stdout, found.stderr) == ("", "")

"""Reads the installed packages' entry points afresh, so that a plugin is seen as soon as it is installed or removed.

Importing `importlib.metadata` takes twice as long as starting Python, so it is left to do only what is unusual.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.machinery import PathFinder


def entry_points(group: str) -> list[tuple[str, str]]:
    """The name and the target of each entry point in a group, sorted."""
    if _only_plain_folders():
        return sorted(point for listing in _listings() if group in listing for point in _section(listing, group))
    from importlib import metadata

    return sorted((point.name, point.value) for point in metadata.entry_points(group=group))


def load(target: str) -> object:
    """Imports what `module` or `module:attribute` names. Extras in brackets mean nothing here."""
    module, _, attributes = target.partition("[")[0].partition(":")
    return reduce(getattr, attributes.replace(".", " ").split(), import_module(module.strip()))


def _only_plain_folders() -> bool:
    """Whether no package can be in an archive or an egg, or come from a finder of its own."""
    finders = (finder for finder in sys.meta_path if finder is not PathFinder)
    in_archive = any(os.path.isfile(place) or os.fspath(place).endswith(".egg") for place in sys.path)
    return not in_archive and not any(hasattr(finder, "find_distributions") for finder in finders)


def _listings() -> Iterator[str]:
    """Each package's entry_points.txt. Of a package that is installed twice, the first on the path counts."""
    seen = set()
    for folder in sys.path:
        try:
            names = [name for name in os.listdir(folder or ".") if name.lower().endswith((".dist-info", ".egg-info"))]
        except OSError:
            continue
        for name in names:
            package = re.sub("[_.]+", "_", name.rpartition(".")[0].partition("-")[0]).lower()
            if package not in seen:
                seen.add(package)
                with suppress(OSError), open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                    yield file.read().decode(errors="replace")


def _section(listing: str, group: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in map(str.strip, listing.splitlines()):
        name, is_entry, target = line.partition("=")
        if line.startswith("["):
            heading = line
        elif is_entry and heading == f"[{group}]" and not line.startswith("#"):
            yield name.strip(), target.strip()

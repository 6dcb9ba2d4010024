"""Plugins are found as the standard library would find them."""

import os.path
import shutil
from importlib import metadata

import pytest

from git_knowledge import api
from git_knowledge.session.entry_points import entry_points, load

LISTING = "[other]\nno = no\n\n[odd]\r\n# off = off\n  b=two:Plugin [extra]\na = one\n[odd.more]\nc = three\n"
FOUND = [("a", "one"), ("b", "two:Plugin [extra]")]


def package(folder, listing=LISTING):
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Name: odd-one\nVersion: 1\n")
    (folder / "entry_points.txt").write_text(listing)
    return folder


def by_the_library(group):
    return sorted((point.name, point.value) for point in metadata.entry_points(group=group))


@pytest.mark.parametrize("group", ["git_knowledge", "git_knowledge.provides", "console_scripts"])
def test_the_installed_packages_are_read_alike(group):
    assert entry_points(group) == by_the_library(group) != []


@pytest.mark.parametrize("place", ["site/odd_one-1.dist-info", "site/odd_one.egg-info", "odd_one-1.egg/EGG-INFO"])
def test_a_package_is_seen_as_soon_as_it_is_installed_or_removed(tmp_path, monkeypatch, place):
    monkeypatch.syspath_prepend((tmp_path / place).parent)
    assert entry_points("odd") == []
    folder = package(tmp_path / place)
    assert entry_points("odd") == by_the_library("odd") == FOUND
    shutil.rmtree(folder)
    assert entry_points("odd") == []


def test_a_package_in_an_archive_is_found(tmp_path, monkeypatch):
    package(tmp_path / "site/odd_one-1.dist-info")
    monkeypatch.syspath_prepend(shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "site"))
    assert entry_points("odd") == FOUND


def test_of_two_versions_the_first_on_the_path_counts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(package(tmp_path / "old/Odd.One-0.dist-info", "[odd]\nold = old\n").parent)
    monkeypatch.syspath_prepend(package(tmp_path / "new/odd_one-1.dist-info").parent)
    assert entry_points("odd") == by_the_library("odd") == FOUND


def test_a_target_is_a_module_or_something_in_one():
    assert (load("os.path"), load("os : path.join [extra]")) == (os.path, os.path.join)


def test_the_api_gives_each_name_that_it_lists_and_no_other():
    assert [name for name in api.__all__ if not hasattr(api, name)] == []
    assert not hasattr(api, "Briefin")

"""The manual, the examples, the docstrings and the stubs."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import shingle

FOLDER = Path(__file__).parents[1]
ROOT = FOLDER.parents[1]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {})


def test_the_packages_example_holds():
    assert doctest.testmod(shingle) == (0, 5)


@pytest.mark.parametrize("example", sorted((FOLDER / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_an_example_checks_itself(example, tmp_path):
    settings = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONOPTIMIZE": ""}
    subprocess.run([sys.executable, example, "--check"], cwd=tmp_path, env=settings, check=True)


def test_everything_public_is_documented():
    items = {name: getattr(shingle, name) for name in shingle.__all__ if not name.startswith("_")}
    for owner, item in list(items.items()):
        members = vars(item).items() if isinstance(item, type) else []
        is_field = getattr(item, "__dataclass_fields__", {}).__contains__
        items |= {
            f"{owner}.{name}": getattr(item, name)
            for name, _ in members
            if name[0] != "_" and not is_field(name)
        }
    assert [name for name, item in items.items() if not item.__doc__ or "](" in item.__doc__] == []


def test_the_stubs_of_declared_properties_are_fresh():
    writer = runpy.run_path(str(FOLDER / "write_stubs.py"))
    assert writer["text"]() == writer["TARGET"].read_text(encoding="utf-8"), "run write_stubs.py"


def test_the_version_is_the_engines():
    assert f'version = "{shingle.__version__}"' in (ROOT / "Cargo.toml").read_text(encoding="utf-8")

"""Writes the stubs of the declared properties. Run it, with the package installed, after one has changed."""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import shingle
from shingle._shingle import Attribute

TARGET = Path(__file__).parent / "package" / "shingle" / "_declared.pyi"

HEADER = """\
# Written by write_stubs.py, from the engine's declarations.

from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._shingle import Fluid, Material, Motor, Oscillation, Stiffness
from ._types import Flags, Floats, Vector, VectorLike, Wholes, Words
"""

ARRAYS = {"bool": "Flags", "int": "Wholes", "float": "Floats", "Vector": "Floats"}

# These are given before the keywords, or can only be one value for all.
POSITIONAL = {("Joint", "kind"), ("Field", "kind"), ("Bodies", "position")}

Entry = tuple[str, property, Attribute]


def entries(owner: type) -> list[Entry]:
    """The attributes that a class has from declarations."""
    members = [(name, member) for name, member in vars(owner).items() if isinstance(member, property)]
    return [(name, member, getattr(member.fget, "__self__")) for name, member in members]  # noqa: B009


def types(owner: type, name: str, attribute: Attribute) -> tuple[str, str]:
    """What an attribute gives, and what it takes."""
    plain, none = attribute.annotation, " | None" * attribute.is_optional
    if issubclass(owner, shingle.Handles):
        return ARRAYS.get(plain, "Words"), f"ArrayLike{none}"
    if name == "kind":
        plain = f"{owner.__name__}Kind".replace("Template", "Body")
    # A body in a world nearly always has these, so no check for None is forced on its users.
    lenient = " | Any" if owner is shingle.Body and name in ("mass", "inertia") else none
    return plain + lenient, plain.replace("Vector", "VectorLike") + none


def attributes(owner: type) -> Iterator[str]:
    """A class that has each attribute, with its doc line."""
    yield f"class {owner.__name__}Attributes:"
    for name, member, attribute in entries(owner):
        gives, takes = types(owner, name, attribute)
        yield f"    @property\n    def {name}(self) -> {gives}:"
        yield textwrap.fill(f'"""{member.__doc__}"""', 106, initial_indent=" " * 8, subsequent_indent=" " * 8)
        if member.fset:
            yield f"    @{name}.setter\n    def {name}(self, value: {takes}) -> None: ..."


def keywords(owner: type) -> Iterator[str]:
    """The keywords that make one. An array of bodies takes those of one body, as arrays but for groups."""
    single = shingle.Body if owner is shingle.Bodies else owner
    own = {name for name, _, _ in entries(owner)} - {"kind"}
    fields = [
        f"    {name}: {types(owner if name in own else single, name, attribute)[1]}"
        for name, _, attribute in entries(single)
        if attribute.is_keyword and (owner.__name__, name) not in POSITIONAL
    ]
    if fields and owner not in (shingle.Joints, shingle.Template):
        yield f"class {owner.__name__}Keywords(TypedDict, total=False):"
        yield from fields


def text() -> str:
    """The whole file, formatted."""
    lines = [HEADER]
    for owner in (shingle.Body, shingle.Joint, shingle.Field):
        kind = next(attribute for name, _, attribute in entries(owner) if name == "kind")
        lines.append(f"{owner.__name__}Kind: TypeAlias = {kind.annotation}")
    for name in shingle.__all__:
        if isinstance(owner := getattr(shingle, name), type) and entries(owner):
            lines += [*attributes(owner), *keywords(owner)]
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    return subprocess.check_output(command, input="\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    TARGET.write_text(text(), encoding="utf-8")

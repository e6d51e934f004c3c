"""Scenarios as files, as text, or built in code. The engine validates all three alike."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree

from .plugins import Plugin


def as_text(value: object) -> str:
    """A value as a scenario or a command line has it. Several make a comma-separated list."""
    if isinstance(value, Plugin):
        return value.name
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ",".join(map(as_text, value))
    return str(value)


def machines_text(machines: object) -> str:
    """A count, or speeds. A lone speed keeps its comma, or it would be taken for a count."""
    text = as_text(machines)
    is_list = isinstance(machines, Iterable) and not isinstance(machines, (str, bytes))
    return f"{text}," if is_list and "," not in text else text


def _attributes(values: dict[str, object]) -> dict[str, str]:
    return {name.rstrip("_").replace("_", "-"): as_text(value) for name, value in values.items() if value is not None}


class Element:
    """An element of a scenario's XML."""

    def __init__(self, node: ElementTree.Element, plugins: list[Plugin]) -> None:
        self._node = node
        self.plugins = plugins  # that stand as values anywhere in the scenario

    def add(self, tag: str, /, **attributes: object) -> "Element":
        """Adds a child, and returns it. Write `estimate_factor` for estimate-factor, and `from_` for from."""
        for value in attributes.values():
            items = value if isinstance(value, (list, tuple)) else [value]
            self.plugins += (item for item in items if isinstance(item, Plugin))
        return Element(ElementTree.SubElement(self._node, tag, _attributes(attributes)), self.plugins)

    def __str__(self) -> str:
        ElementTree.indent(self._node)
        return ElementTree.tostring(self._node, encoding="unicode")


class Scenario(Element):
    """A scenario that is built in code. `str` gives its XML."""

    def __init__(self, name: str = "scenario", **attributes: object) -> None:
        super().__init__(ElementTree.Element("scenario", _attributes({"name": name, **attributes})), [])


ScenarioLike: TypeAlias = str | os.PathLike[str] | Scenario


class Source(NamedTuple):
    """Where a scenario comes from. The files that it names are found from the folder of `path`."""

    path: str  # only a name for messages, if there is text
    text: str | None


def source_of(scenario: ScenarioLike) -> Source:
    if isinstance(scenario, Scenario):
        return Source("scenario", str(scenario))
    if isinstance(scenario, str) and scenario.lstrip("\ufeff \t\r\n").startswith("<"):
        # A string is decoded already, whatever encoding it declares.
        return Source("scenario", re.sub(r"\A<\?xml\s.*?\?>", "", scenario.lstrip("\ufeff \t\r\n")))
    return Source(os.fspath(scenario), None)

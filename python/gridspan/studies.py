"""Studies. `run` and `compare` give their arguments to the command's own code, so both check and rank alike."""

from __future__ import annotations

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _engine
from .errors import InputError
from .hosting import PACKAGE, describe
from .plugins import Plugin, scheduler
from .results import Result
from .scenarios import Scenario, ScenarioLike, as_text, machines_text, source_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FilePath: TypeAlias = str | os.PathLike[str]

PATIENCE = 0.5  # seconds after Ctrl-C, for a search in C, which cannot be interrupted


def _several(value: object) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]


def _by_display_name(contenders: object) -> list[tuple[str, list[Any]]]:
    """Lists of items, each with the text that goes before it. A dictionary's keys are display names."""
    if not isinstance(contenders, Mapping):
        return [] if contenders is None else [("", _several(contenders))]
    for name in map(str, contenders):
        if not name or any(mark in name for mark in ",:/="):
            raise InputError(f"{name!r} cannot be a display name, which holds none of , : / =")
    return [(f"{name}=", [item]) for name, item in contenders.items()]


class _Scratch:
    """A temporary folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="gridspan-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@dataclass
class _Request:
    command: str
    options: dict[str, object]
    operands: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    plugins: list[Plugin] = field(default_factory=list)
    scenario: str | None = None
    scratch: _Scratch | None = None

    def add_items(self, option: str, items: list[Any], prefix: str = "") -> None:
        self.plugins += (item for item in items if isinstance(item, Plugin))
        self.words.append(f"--{option}={prefix}{as_text(items)}")

    def add_settings(self, settings: Mapping[str, object] | None) -> None:
        for name, values in (settings or {}).items():
            self.add_items("set", _several(values), f"{name}=")

    def add_contenders(self, schedulers: object, plugins: object) -> None:
        for plugin in _several(plugins):
            if isinstance(plugin, (str, os.PathLike)):
                self.add_items("plugin", [plugin])
            elif isinstance(plugin, Plugin):
                self.plugins.append(plugin)
            else:
                raise InputError(f"{plugin!r} needs a kind, as in gridspan.policy(...) or gridspan.order(...)")
        for prefix, group in _by_display_name(schedulers):
            items = [item if isinstance(item, (str, os.PathLike, Plugin)) else scheduler(item) for item in group]
            self.add_items("scheduler", items, prefix)

    def _all_words(self) -> tuple[bytes, ...]:
        words = ["gridspan", self.command, *self.words]
        for name, value in self.options.items():
            if name.startswith("help") or name in ("format", "h"):
                raise TypeError(f"{self.command}() takes no argument '{name}'")
            if value is not None and value is not False:
                text = machines_text(value) if name == "machines" else as_text(value)
                words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={text}"))
        return tuple(map(os.fsencode, [*words, "--", *self.operands]))

    def perform(self) -> Result:
        descriptions = tuple(map(describe, {id(plugin): plugin for plugin in self.plugins}.values()))
        is_repeatable = not (descriptions or self.scenario or self.scratch)
        results = _interruptibly(self._all_words(), PACKAGE, self.scenario, descriptions, is_repeatable)
        if self.options["out"] is None:
            return Result(results, None, self.repeat)
        folder = Path(as_text(self.options["out"])).absolute()
        results.write_report(bytes(folder))
        return Result(results, folder)

    def repeat(self, run: int, folder: str) -> Result:
        return replace(self, options={**self.options, "only": run, "out": folder}).perform()


def _interruptibly(*arguments: Any) -> _engine.Results:
    """The engine works on a thread of its own, since only Python code on the main one hears Ctrl-C."""
    study, done = _engine.Study(), threading.Event()
    outcome: list[_engine.Results | BaseException] = []

    def work() -> None:
        try:
            outcome.append(study.perform(*arguments))
        except BaseException as error:
            outcome.append(error)
        finally:
            done.set()

    try:
        threading.Thread(target=work, name="gridspan", daemon=True).start()
        while not done.wait(0.1):  # the signal may go to another thread, and then wakes nobody
            pass
    except BaseException:
        study.stop()
        done.wait(PATIENCE)
        raise
    if isinstance(outcome[0], BaseException):
        raise outcome[0].with_traceback(None)
    return outcome[0]


def run(
    scenario: ScenarioLike,
    *,
    set: Mapping[str, object] | None = None,
    brokers: object = None,
    schedulers: object = None,
    plugins: object = None,
    runs: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    threads: int | None = None,
    out: FilePath | None = None,
    **options: object,
) -> Result:
    """Simulates a scenario: a file, XML text or a Scenario. Each option of `gridspan run` is a keyword.

    `set` gives a parameter a value, or several for a sweep. `schedulers` are items such as "kpb:percent=30", paths of
    plugins, functions or classes. `brokers` are the scenario's by name, or items. Either list may be a dictionary by
    display name. `plugins` are those that the scenario or an item names.
    """
    path, text = source_of(scenario)
    common = {"runs": runs, "seed": seed, "metric": metric, "threads": threads, "out": out}
    request = _Request("run", {**common, **options}, [path], scenario=text)
    if isinstance(scenario, Scenario):
        request.plugins += scenario.plugins
    request.add_settings(set)
    for prefix, items in _by_display_name(brokers):
        request.add_items("broker", items, prefix)
    request.add_contenders(schedulers, plugins)
    return request.perform()


def _name_matrices(matrices: Any) -> list[tuple[str, Any]]:
    import numpy as np

    if isinstance(matrices, Mapping):
        return [(str(name), matrix) for name, matrix in matrices.items()]
    if isinstance(matrices, (list, tuple, np.ndarray)) and any(
        isinstance(first, (str, os.PathLike)) or np.ndim(first) == 2 for first in matrices[:1]
    ):
        return [(f"matrix-{number}", matrix) for number, matrix in enumerate(matrices, 1)]
    return [("matrix", matrices)]


def _save_matrix(request: _Request, name: str, matrix: Any) -> str:
    import numpy as np

    if isinstance(matrix, np.ma.MaskedArray) and matrix.mask.any():
        raise InputError(f"{name} has masked entries; where a task cannot run, fill them with np.inf")
    times = np.require(matrix, np.float64, ["C", "A"])
    if times.ndim != (1 if request.options.get("machines") is not None else 2) or times.size == 0:
        raise InputError(
            f"{name} has the shape {times.shape}; give a row for each task and a column for each machine, "
            "or a length for each task with machines="
        )
    if os.sep in name or name in ("", ".", ".."):
        raise InputError(f"{name!r} cannot name a matrix")
    if not (times >= 0).all():
        raise InputError(f"{name}{np.argwhere(~(times >= 0))[0].tolist()} is negative or not a number")
    request.scratch = request.scratch or _Scratch()
    path = request.scratch.path / name
    if times.ndim == 1:
        np.savetxt(path, times, "%.17g")
    else:
        _engine.write_matrix(bytes(path), times, *times.shape)
    return str(path)


def compare(
    matrices: object = None,
    schedulers: object = None,
    *,
    set: Mapping[str, object] | None = None,
    plugins: object = None,
    runs: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    threads: int | None = None,
    out: FilePath | None = None,
    **options: object,
) -> Result:
    """Runs schedulers on ETC matrices or task graphs. Each option of `gridspan compare` is a keyword.

    `matrices` is a path or an array with a row for each task, a list of those, or a dictionary of arrays by name.
    `schedulers` are as in `run`. `set={"k": [10, 20]}` runs one such as "kpb:percent=${k}" with each value.
    """
    common = {"runs": runs, "seed": seed, "metric": metric, "threads": threads, "out": out}
    request = _Request("compare", {**common, **options})
    for name, matrix in [] if matrices is None else _name_matrices(matrices):
        is_path = isinstance(matrix, (str, os.PathLike))
        request.operands.append(os.fspath(matrix) if is_path else _save_matrix(request, name, matrix))
    request.add_settings(set)
    request.add_contenders(schedulers, plugins)
    return request.perform()


def load(
    folder: FilePath, *, metric: str | None = None, baseline: str | None = None, description: str | None = None
) -> Result:
    """Reads a folder of results, and changes nothing in it."""
    return Result(_engine.load(os.fsencode(folder), description, baseline, metric), Path(folder).absolute())


def read_matrix(
    path: FilePath, *, shape: tuple[int, int] = (0, 0), transpose: bool = False, machines: object = None
) -> NDArray[np.float64]:
    """Reads an ETC matrix as `compare` does."""
    speeds = None if machines is None else machines_text(machines)
    return _engine.read_matrix(os.fsencode(path), *shape, transpose, speeds).copy()


def draw_matrix(
    class_name: str, shape: tuple[int, int] = (512, 16), *, method: str = "range", seed: int = 1
) -> NDArray[np.float64]:
    """Draws the matrix that `gridspan generate etc` would, of a class such as "u_c_hihi"."""
    return _engine.draw_matrix(class_name, *shape, method, seed).copy()

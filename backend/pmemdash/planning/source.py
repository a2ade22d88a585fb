"""A plan's YAML as plain data that remembers where each part stood."""

import re
import warnings
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from pmemdash.core.storable import objection_to
from pmemdash.planning.problems import BadPlan, Path, Problem, dotted

MAX_BYTES = 128 * 1024
_MAX_VALUES = 50_000  # with every alias written out
_MAX_DEPTH = 20
_BRACKETS = re.compile(r"(?:[\[{] ?){100}")  # the YAML scanner would take seconds to find them too deep
_CORE = "tag:yaml.org,2002:"
_AS_TEXT = ("str", "timestamp", "value")
_TYPED = ("int", "float", "bool", "null")


class Source:
    def __init__(self, text: str) -> None:
        self._text = text.removeprefix("\ufeff")
        self._yaml = YAML(typ="safe", pure=True)
        self._nodes: dict[Path, tuple[Node, Node]] = {}  # the key, where there is one, and the value
        self._count = 0
        self.data: Any = self._plain(root := self._compose(), root, ())

    def problem(self, path: Path, message: str, *, at_key: bool = False) -> Problem:
        """At the path, or at the nearest thing around it that was written."""
        written = next(path[:length] for length in range(len(path), -1, -1) if path[:length] in self._nodes)
        key, value = self._nodes[written]
        mark = (value if isinstance(value, ScalarNode) and value.value and not at_key else key).start_mark
        return Problem(mark.line + 1, mark.column + 1, dotted(path), message)

    def has(self, path: Path) -> bool:
        return path in self._nodes

    def take_as_text(self, path: Path) -> None:
        """Replace a number with its spelling, so that 1.10 does not become 1.1."""
        holder = self.data
        for part in path[:-1]:
            holder = holder[part]
        holder[path[-1]] = self._nodes[path][1].value

    def _compose(self) -> Node:
        if len(self._text.encode(errors="replace")) > MAX_BYTES:
            raise _at(0, 0, f"The plan is larger than {MAX_BYTES // 1024} KiB. Use a matrix, or split it in two.")
        if deep := _BRACKETS.search(self._text):
            line = self._text.count("\n", 0, deep.start())
            raise _at(line, 0, f"The plan is nested more than {_MAX_DEPTH} levels deep.")
        try:
            with warnings.catch_warnings(action="ignore"):  # YAML lets an anchor be defined again
                root: Node | None = self._yaml.compose(self._text)
        except MarkedYAMLError as error:
            raise self._syntax(error) from error
        except ReaderError as error:
            before = self._text[: error.position].split("\n")
            cause = f"The character U+{error.character:04X} cannot stand in YAML. Save the plan as UTF-8 text."
            raise _at(len(before) - 1, len(before[-1]), cause) from error
        except RecursionError as error:
            raise _at(0, 0, f"The plan is nested more than {_MAX_DEPTH} levels deep.") from error
        except (YAMLError, ValueError, OverflowError, AssertionError) as error:
            raise _at(0, 0, f"This is not YAML 1.2: {error}.") from error
        if root is None:
            raise _at(0, 0, "The plan is empty. Start from a copy of a built-in plan.")
        return root

    def _syntax(self, error: MarkedYAMLError) -> BadPlan:
        mark = error.problem_mark or error.context_mark
        if self._text[mark.index : mark.index + 1] == "\t":
            return _at(mark.line, mark.column, "YAML does not allow a tab here. Use spaces.")
        if "\xa0" in "".join(self._text.split("\n")[max(mark.line - 1, 0) : mark.line + 1]):
            return _at(mark.line, mark.column, "This line or the one before has a no-break space. Use plain spaces.")
        cause = f"This is not valid YAML: {error.problem}"
        if error.context and error.context_mark:
            cause += f" ({error.context}, from line {error.context_mark.line + 1})"
        advice = " Check the indentation, and quote text that has a colon." if "mapping values" in cause else ""
        return _at(mark.line, mark.column, f"{cause}.{advice}")

    def _plain(self, key: Node, node: Node, path: Path) -> Any:
        self._visit(node, len(path))
        self._nodes[path] = key, node
        for part in (key, node):  # an escape in quotes can spell any code
            if isinstance(part, ScalarNode) and (objection := objection_to(part.value)):
                raise _in(part, f"This cannot stand in a plan: {objection}.")
        kind = str(node.tag).removeprefix(_CORE)
        if isinstance(node, MappingNode) and kind == "map":
            entries = self._entries(node, len(path)).items()
            return {name: self._plain(own, value, (*path, name)) for name, (own, value) in entries}
        if isinstance(node, SequenceNode) and kind == "seq":
            return [self._plain(item, item, (*path, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, ScalarNode) or kind not in (*_AS_TEXT, *_TYPED):
            raise _in(node, f"A plan has no use for the tag {kind}. Take it out, or quote the text.")
        try:
            return node.value if kind in _AS_TEXT else self._yaml.constructor.construct_object(node)
        except (ValueError, LookupError) as error:
            raise _in(node, f"{node.value[:40]!r} cannot be read as {kind}. Quote it if it is text.") from error

    def _visit(self, node: Node, depth: int) -> None:
        self._count += 1
        if depth > _MAX_DEPTH:
            raise _in(node, f"This is nested more than {_MAX_DEPTH} levels deep, or an alias refers to itself.")
        if self._count > _MAX_VALUES:
            raise _in(node, f"With its aliases written out, the plan has more than {_MAX_VALUES:,} values.")

    def _entries(self, node: MappingNode, depth: int) -> dict[str, tuple[Node, Node]]:
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            self._visit(key, depth)
            if not isinstance(key, ScalarNode):
                raise _in(key, "A key must be a word, not a list or a mapping.")
            if str(key.tag) == f"{_CORE}merge":
                for other in value.value if isinstance(value, SequenceNode) else [value]:
                    self._visit(other, depth)
                    if not isinstance(other, MappingNode):
                        raise _in(key, "<< takes a mapping, such as an alias of one.")
                    merged = self._entries(other, depth + 1) | merged
            elif key.value in own:
                first = own[key.value][0].start_mark.line + 1
                raise _in(key, f"{key.value} is given twice; the first is on line {first}. Keep one.")
            else:
                own[key.value] = key, value
        return merged | own


def _at(line: int, column: int, message: str) -> BadPlan:
    return BadPlan([Problem(line + 1, column + 1, "", message)])


def _in(node: Node, message: str) -> BadPlan:
    return _at(node.start_mark.line, node.start_mark.column, message)

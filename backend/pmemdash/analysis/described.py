"""The base of the records that the API sends. The text under each field becomes its description there."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Annotated, ClassVar

from pydantic import Field


class Document:
    __pydantic_config__: ClassVar[dict[str, bool]] = {"json_schema_serialization_defaults_required": True}

    def __init_subclass__(cls) -> None:
        """Pydantic's `use_attribute_docstrings` parses the module again at each use, which adds a second to a start."""
        texts = _texts_in(cls.__module__)
        cls.__annotations__ = {
            name: Annotated[kind, Field(description=text)] if (text := texts.get((cls.__name__, name))) else kind
            for name, kind in inspect.get_annotations(cls).items()
        }


@cache
def _texts_in(module: str) -> dict[tuple[str, str], str]:
    """By class and field."""
    texts = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                        texts[node.name, name] = inspect.cleandoc(text)
    return texts

"""Reads an upload's multipart form. FastAPI would read it before asking who sends it, so this is done by hand."""

import resource
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile

from pmemdash.accounts.access import CurrentUser
from pmemdash.core.errors import Invalid
from pmemdash.core.storable import refuse_unstorable
from pmemdash.results.intake import Intake, Item, already_open

MAX_FILES = 20_000
MAX_BODY_BYTES = 5 * 2**30
_MAX_FIELD_BYTES = 16 * 2**20
_REPEATED_FIELDS = ("label", "role", "hint")


Options = TypeVar("Options", bound=BaseModel)


@dataclass(frozen=True)
class UploadForm:
    files: list[UploadFile]
    fields: dict[str, Any]

    def options(self, model: type[Options]) -> Options:
        refuse_unstorable(self.fields)
        try:
            options = model.model_validate(self.fields)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        refuse_unstorable(options.model_dump(exclude_defaults=True))  # a field may have held JSON, or a number
        return options

    @contextmanager
    def items(self) -> Iterator[list[Item]]:
        with Intake() as intake:
            yield [item for file in self.files for item in intake.take(file.filename or "", already_open(file.file))]


def _allow_many_open_files() -> None:
    """Starlette keeps each file over 1 MiB open on disk until the request ends, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_FILES if hard == resource.RLIM_INFINITY else min(MAX_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _read_form(request: Request, user: CurrentUser) -> AsyncIterator[UploadForm]:
    _allow_many_open_files()
    async with request.form(max_files=MAX_FILES, max_part_size=_MAX_FIELD_BYTES) as form:
        files: list[UploadFile] = []
        fields: dict[str, Any] = {}
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                files.append(value)
            elif name in _REPEATED_FIELDS:
                fields.setdefault(name, []).append(value)
            else:
                fields[name] = value
        if not files:
            raise Invalid("The upload has no file. With curl, send each as -F file=@PATH.", code="no_files")
        yield UploadForm(files, fields)


Form = Annotated[UploadForm, Depends(_read_form)]


def describe_form(model: type[BaseModel]) -> dict[str, Any]:
    """The form, for the OpenAPI document."""
    schema = model.model_json_schema()
    binary = {"type": "string", "format": "binary"}
    schema["properties"]["file"] = {"type": "array", "items": binary, "description": "Repeat the field for more."}
    schema["required"] = ["file"]
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}

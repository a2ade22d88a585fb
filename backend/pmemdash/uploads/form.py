"""Reads an upload's multipart form. FastAPI would read it before asking who sends it, so this is done by hand."""

import resource
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from pmemdash.accounts.access import CurrentUser
from pmemdash.core.errors import Invalid
from pmemdash.uploads.schemas import UploadOptions
from pmemdash.uploads.service import IncomingFile

MAX_FILES = 20_000
MAX_BODY_BYTES = 5 * 2**30
_REPEATED_FIELDS = ("label", "role", "hint")


@dataclass(frozen=True)
class UploadForm:
    files: list[IncomingFile]
    options: UploadOptions


def _allow_many_open_files() -> None:
    """Starlette keeps each file over 1 MiB open on disk until the request ends, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_FILES if hard == resource.RLIM_INFINITY else min(MAX_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _read_form(request: Request, user: CurrentUser) -> AsyncIterator[UploadForm]:
    _allow_many_open_files()
    async with request.form(max_files=MAX_FILES) as form:
        files: list[IncomingFile] = []
        fields: dict[str, Any] = {}
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                files.append(IncomingFile(value.filename or "", value.file))
            elif name in _REPEATED_FIELDS:
                fields.setdefault(name, []).append(value)
            else:
                fields[name] = value
        if not files:
            raise Invalid("The upload has no file. With curl, send each as -F file=@PATH.", code="no_files")
        try:
            options = UploadOptions.model_validate(fields)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        yield UploadForm(files, options)


Form = Annotated[UploadForm, Depends(_read_form)]


def describe_form() -> dict[str, Any]:
    """The form, for the OpenAPI document."""
    schema = UploadOptions.model_json_schema()
    binary = {"type": "string", "format": "binary"}
    schema["properties"]["file"] = {"type": "array", "items": binary, "description": "Repeat the field for more."}
    schema["required"].append("file")
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}

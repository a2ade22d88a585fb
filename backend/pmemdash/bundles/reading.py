"""Opens a bundle, and hands out its members only once they have passed their checksums."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from pmemdash.bundles.documents import FORMAT, MANIFEST, VERSION, Manifest
from pmemdash.bundles.limits import MAX_DOCUMENT_BYTES, require_size, require_within_limits
from pmemdash.core.errors import Invalid
from pmemdash.formats.archives import DAMAGE, Member, open_archive
from pmemdash.results.artifacts import spool
from pmemdash.results.intake import MAX_FILE_BYTES, Item, already_open

Record = TypeVar("Record", bound=BaseModel)


def damaged(cause: str) -> Invalid:
    return Invalid(f"The bundle is damaged: {cause}. Nothing was stored. Export it again.", code="damaged_bundle")


def _foreign(cause: str) -> Invalid:
    advice = "A bundle comes from a study's Export menu. Result files go to the Upload page."
    return Invalid(f"This is not a bundle of pmemdash: {cause}. {advice}", code="not_a_bundle")


class Bundle:
    def __init__(self, file: BinaryIO) -> None:
        self._members = _members_of(file)
        text = io.BytesIO()
        self._copy(MANIFEST, text, MAX_DOCUMENT_BYTES)
        _require_known(text.getvalue())
        self._sha256 = _parse(MANIFEST, text.getvalue(), Manifest).sha256

    def document(self, path: str, kind: type[Record]) -> Record:
        text = io.BytesIO()
        self._verify(path, self._copy(path, text, MAX_DOCUMENT_BYTES))
        return _parse(path, text.getvalue(), kind)

    @contextmanager
    def raw_file(self, path: str, name: str) -> Iterator[Item]:
        with spool() as file:
            self._verify(path, sha256 := self._copy(path, file, MAX_FILE_BYTES))
            yield Item(name, name, already_open(file), sha256, file.tell())

    def _copy(self, path: str, to: IO[bytes], most_bytes: int) -> str:
        """Each member is handed out once, so that a small bundle cannot store one large file many times."""
        member = self._members.pop(path, None)
        if member is None or member.blocks is None:
            raise damaged(f"{path} is missing")
        require_size(path, member.size_bytes, most_bytes)  # zipfile gives no more than the stated size
        digest = hashlib.sha256()
        for block in _checked(path, member.blocks):
            digest.update(block)
            to.write(block)
        return digest.hexdigest()

    def _verify(self, path: str, sha256: str) -> None:
        if self._sha256.get(path) != sha256:
            raise damaged(f"{path} does not match its checksum")


def _checked(path: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from blocks
    except DAMAGE as error:
        raise damaged(f"{path} cannot be unpacked ({error})") from error


def _members_of(file: BinaryIO) -> dict[str, Member]:
    """By their paths from the manifest's folder, since some browsers unpack a download and people zip it again."""
    file.seek(0)
    if file.read(2) != b"PK":
        raise _foreign("it is not a zip file")
    try:
        archive = open_archive("bundle.zip", file)
    except DAMAGE as error:
        raise damaged("its end is cut off, or its list of files cannot be read") from error
    members = {}
    if archive is not None and archive.stated_count:
        require_within_limits("The bundle", archive.stated_count, archive.stated_bytes)
        members = {member.name: member for member in archive.members}
    manifest = min((name for name in members if name.endswith(f"/{MANIFEST}")), key=len, default=None)
    if manifest is None:
        raise _foreign(f"it has no {MANIFEST}")
    top = manifest.removesuffix(MANIFEST)
    return {name.removeprefix(top): member for name, member in members.items() if name.startswith(top)}


def _require_known(manifest: bytes) -> None:
    try:
        said = from_json(manifest)
    except ValueError as error:
        raise _foreign(f"its {MANIFEST} is not JSON ({error})") from error
    if not isinstance(said, dict) or said.get("format") != FORMAT:
        raise _foreign(f"its {MANIFEST} is that of something else")
    if isinstance(found := said.get("version"), int) and found > VERSION:
        cause = f"The bundle is of version {found}, and this pmemdash reads up to version {VERSION}. Upgrade it first."
        raise Invalid(cause, code="newer_bundle")


def _parse(path: str, text: bytes, kind: type[Record]) -> Record:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its start"
        raise damaged(f"in {path}, at {place}: {first['msg']}") from error

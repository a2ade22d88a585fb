"""Tell text from binary data, and find a text's encoding."""

import codecs
import re

from pmemdash.formats.base import ParseError

# UTF-32 LE comes first because its mark begins with that of UTF-16 LE.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_PACKED = {
    b"\x1f\x8b": "a gzip archive",
    b"PK\x03\x04": "a zip archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}
_WORKBOOK_PART = re.compile(rb"xl/(?:workbook|worksheets/|_rels/|styles)")
_CONTROL = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_KANA = re.compile("[\u3041-\u30ff]")
_HANGUL = re.compile("[\uac00-\ud7a3]")


def is_workbook(head: bytes, name: str) -> bool:
    """Whether a file is an xlsx workbook, and not some other zip archive."""
    if not head.startswith(b"PK\x03\x04") or head.startswith(b"mimetype", 30):
        return False
    first_member = head[30:]
    is_office = first_member.startswith((b"[Content_Types].xml", b"_rels/", b"docProps/", b"xl/"))
    return name.lower().endswith((".xlsx", ".xlsm")) or (is_office and _WORKBOOK_PART.search(head) is not None)


def find_encoding(head: bytes, name: str, hint: str | None) -> str:
    """The encoding of a file that begins with `head`. Raises ParseError if it is not text."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise ParseError("this is an old (.xls) or password-protected Office file. Save it as plain .xlsx or CSV")
    if head.startswith(b"PK") and b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet" in head[:100]:
        raise ParseError("this is an OpenDocument spreadsheet (.ods). Save it as .xlsx or CSV")
    start = head[:4096].rstrip(b"\0")  # a crash can leave a text file padded with zeros
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) * 0.4 and min(even, odd) < len(start) * 0.01:
        return "utf-16-le" if odd > even else "utf-16-be"
    for magic, kind in _PACKED.items():
        if head.startswith(magic):
            raise ParseError(f"this is {kind}, not a tool's output. Unpack it and give the files inside")
    if not start or len(_CONTROL.findall(start)) > len(start) * 0.03:
        if name.lower().endswith(".blg") or b"PDH-BIN" in head.replace(b"\0", b""):
            raise ParseError(
                "this is a binary perfmon log. Convert it on Windows with `relog FILE.blg -f csv -o FILE.csv`"
            )
        raise ParseError("this is a binary file, not a tool's output")
    return "utf-8" if _decode(head, "utf-8") is not None else hint or _code_page(head)


def _decode(head: bytes, encoding: str) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(head)
    except UnicodeError:
        return None


def _code_page(head: bytes) -> str:
    """Windows marks no code page. Digits are the same in all of them, so a wrong choice can only garble names."""
    runs = _HIGH_RUN.findall(head)
    high = b"".join(runs)
    if len(_KANA.findall(_decode(head, "cp932") or "")) > len(high) / 8:
        return "cp932"
    if len(high) < 2 * len(runs):  # single accented letters among plain ones
        return "cp1252"
    if sum(byte >= 0xE0 for byte in high) > len(high) * 0.7:  # small Cyrillic letters
        return "cp1251"
    if len(_HANGUL.findall(_decode(head, "euc-kr") or "")) > len(high) * 0.45:
        return "cp949"
    return next((page for page in ("gbk", "cp950") if _decode(head, page) is not None), "cp1252")

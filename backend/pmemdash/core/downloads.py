"""The name under which a browser saves a response."""

from urllib.parse import quote

_MOST_BYTES = 200  # file systems allow 255


def disposition(name: str, suffix: str = "", *, inline: bool = False) -> dict[str, str]:
    """The Content-Disposition header. Any text may be the name: it is percent-encoded, and never a path."""
    flat = "".join(char if char.isprintable() and char not in "/\\" else "_" for char in name)
    short = flat.encode()[:_MOST_BYTES].decode(errors="ignore") if suffix else flat
    kind = "inline" if inline else "attachment"
    return {"Content-Disposition": f"{kind}; filename*=UTF-8''{quote(short + suffix, safe='')}"}

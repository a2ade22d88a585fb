"""How large a bundle may be. Export checks too, so that it never writes one that import would refuse."""

from pmemdash.core.errors import TooLarge
from pmemdash.results.intake import MAX_UNPACKED_BYTES

MAX_MEMBERS = 200_000
MAX_DOCUMENT_BYTES = 64 * 2**20


def require_within_limits(subject: str, members: int, unpacked_bytes: int) -> None:
    if members > MAX_MEMBERS:
        raise TooLarge(f"{subject} has over {MAX_MEMBERS:,} files, the limit for a bundle. Split the study.")
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise TooLarge(f"{subject} has over 5 GiB of files, the limit for a bundle. Split the study.")


def require_size(path: str, size_bytes: int, most_bytes: int) -> None:
    if size_bytes > most_bytes:
        raise TooLarge(f"{path} is over {most_bytes // 2**20:,} MiB, the limit for such a member of a bundle.")

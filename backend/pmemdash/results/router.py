import uuid
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import Field, FiniteFloat

from pmemdash.core.database import Db
from pmemdash.core.downloads import disposition
from pmemdash.results import artifacts
from pmemdash.results.schemas import SeriesData
from pmemdash.results.series import load_series

router = APIRouter(tags=["results"])


@router.get("/series")
def get_series(
    db: Db,
    ids: Annotated[list[Annotated[int, Field(ge=0, lt=2**63)]], Query(alias="id", min_length=1, max_length=200)],
    points: Annotated[int, Query(ge=10, le=1_000_000, description="About this many for each series.")] = 1000,
    start: Annotated[FiniteFloat | None, Query(description="On the series' own clock.")] = None,
    end: FiniteFloat | None = None,
) -> list[SeriesData]:
    """Samples for a chart. Ask again with `start` and `end` for a closer look."""
    return load_series(db, ids, points, start, end)


@router.get(
    "/artifacts/{artifact_id}/content",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/octet-stream": {}, "text/plain": {}}}},
)
def download_artifact(
    db: Db, artifact_id: uuid.UUID, inline: Annotated[bool, Query(description="Show it as plain text.")] = False
) -> StreamingResponse:
    """A raw file, byte for byte as it was stored."""
    artifact = artifacts.get_artifact(db, artifact_id)
    return StreamingResponse(
        artifacts.stream(artifact),
        media_type="text/plain" if inline else "application/octet-stream",
        headers={
            **disposition(PurePosixPath(artifact.name).name, inline=inline),
            "Content-Length": str(artifact.size_bytes),
            "Content-Security-Policy": "sandbox; default-src 'none'",
            "ETag": f'"{artifact.sha256}"',
        },
    )

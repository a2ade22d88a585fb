import io
import random

import numpy as np

from pmemdash.results import artifacts
from pmemdash.results.intake import Intake
from pmemdash.results.samples import CODEC, pack, thin, unpack
from testing import factories


def test_a_file_of_several_chunks_comes_back_whole_and_inert(client, db):
    content = b"<script>" + random.Random(1).randbytes(2 * artifacts.CHUNK_BYTES)
    with Intake() as intake:
        item = intake.take_whole('a/"ü".html', io.BytesIO(content))
        artifact = artifacts.new_artifact(factories.make_run(db).id, item)
        artifacts.store(db, {artifact: item})
    db.commit()

    response = client.get(f"/artifacts/{artifact.id}/content")

    assert response.content == content
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["content-disposition"] == "attachment; filename*=UTF-8''%22%C3%BC%22.html"


def test_thinning_keeps_a_short_dip_and_a_gap():
    values = np.random.default_rng(1).normal(100, 1, 86_400)
    values[40_000] = 3
    values[60_000:61_000] = np.nan

    shown = unpack(CODEC, pack(values))[thin(values, 500)]

    assert len(shown) < 520
    assert np.nanmin(shown) == 3
    assert np.isnan(shown).any()

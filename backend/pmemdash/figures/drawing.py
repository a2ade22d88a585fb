"""From a request for a figure to its numbers."""

from sqlalchemy.orm import Session

from pmemdash.analysis.charts import bars, curves
from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.charts.latency import latency, latency_metrics
from pmemdash.analysis.charts.tidy import Table, to_table
from pmemdash.comparisons.schemas import Scope
from pmemdash.comparisons.service import Trials, question_of
from pmemdash.figures.cautions import add_cautions
from pmemdash.figures.proposals import Proposer
from pmemdash.figures.recordings import series_metrics
from pmemdash.figures.schemas import FigureData, FigureRequest, FigureSpec, Suggested, Zoom
from pmemdash.figures.series import draw_series
from pmemdash.figures.timeline import draw_timeline
from pmemdash.formats.csv_output import csv_blocks

_ALL_SAMPLES = 1_000_000


class _Studio:
    """Draws any number of figures from one scope."""

    def __init__(self, db: Session, scope: Scope) -> None:
        self._db, self._trials = db, Trials(db, scope)
        self.proposer = Proposer(self._trials.options, lambda: series_metrics(db, self._trials.found))

    def draw(self, asked: FigureSpec, zoom: Zoom) -> FigureData:
        spec = self.proposer.complete(asked)
        data = self.sketch(spec, zoom)
        add_cautions(data, self._trials, question_of(spec), spec)
        return data

    def sketch(self, spec: FigureSpec, zoom: Zoom) -> FigureData:
        """Only the numbers, of a spec that is complete."""
        return FigureData(**vars(self._drawing(spec, zoom)), spec=spec)

    def _drawing(self, spec: FigureSpec, zoom: Zoom) -> Drawing:
        lab, question = self._trials, question_of(spec)
        if spec.chart == "timeline":
            return draw_timeline(self._db, lab.found, question, spec, zoom)
        if not lab.found.trials:
            barred = [entry for _, entry in lab.found.barred]
            return Drawing("No results yet", "No finished run here has results to draw.", left_out=barred)
        if spec.chart == "latency":
            return latency(lab, question, latency_metrics([option.metric.name for option in lab.metrics]))
        if not spec.metric and spec.chart != "breakdown":
            return _lacking("No run here has such figures." if spec.chart != "series" else "No run here has a series.")
        if spec.chart == "series":
            return draw_series(self._db, lab.found, question, spec.second_metric, zoom)
        if spec.chart == "scaling":
            return curves.scaling(lab, question, spec.x) if spec.x else _lacking("No label with numbers varies here.")
        if spec.chart == "sweep":
            if not (spec.x and spec.y and spec.second_metric) or spec.x == spec.y:
                return _lacking("A sweep needs two different labels with numbers, such as threads and iodepth.")
            return curves.sweep(lab, question, spec.second_metric, spec.x, spec.y)
        if spec.chart == "two_metrics":
            if not spec.second_metric:
                return _lacking("These runs have only one metric.")
            return curves.two_metrics(lab, question, spec.second_metric)
        if not (spec.by and spec.baseline):
            return _lacking("Nothing sets these runs apart. Add the other side, or label them by platform or storage.")
        return {"breakdown": bars.breakdown, "values": bars.values}.get(spec.chart or "", bars.ratio)(lab, question)


def _lacking(why: str) -> Drawing:
    return Drawing("Nothing to draw", why)


def _spec_of(request: FigureRequest) -> FigureSpec:
    return FigureSpec.model_validate(request.model_dump(include=set(FigureSpec.model_fields)))


def draw(db: Session, request: FigureRequest) -> FigureData:
    return _Studio(db, request).draw(_spec_of(request), request.zoom)


def draw_whole(db: Session, request: FigureRequest) -> FigureData:
    """With all the samples of its series."""
    return _Studio(db, request).draw(_spec_of(request), request.zoom.model_copy(update={"points": _ALL_SAMPLES}))


def table_of(data: FigureData) -> Table:
    return to_table(data, lines_are_series=data.spec.chart == "series")


def as_csv(db: Session, request: FigureRequest) -> str:
    return "".join(csv_blocks(*table_of(draw_whole(db, request))))


def suggestions(db: Session, scope: Scope) -> list[Suggested]:
    studio = _Studio(db, scope)
    found: list[Suggested] = []
    for candidate in studio.proposer.candidates():
        spec = studio.proposer.complete(candidate)
        if all(spec != one.spec for one in found) and _says_something(data := studio.sketch(spec, Zoom(points=10))):
            found.append(Suggested(title=data.title, spec=spec))
    return found


def _says_something(data: FigureData) -> bool:
    points = [curve.points for curve in data.curves]
    if data.spec.chart in ("scaling", "sweep", "latency"):
        return any(len(own) > 1 for own in points)
    if data.spec.chart == "two_metrics":
        return sum(point.second is not None for own in points for point in own) > 1
    return bool(data.timeline or data.lines or (data.comparisons and data.comparisons[0].cells))

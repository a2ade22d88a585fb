"""`pmemdash study plans`, `plan` and `apply`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.executions import report_execution, study_id
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import STANDARD_INPUT, read_text
from pmemdash.cli.views.plans import show_built_in, show_plan_preview

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

app = typer.Typer()


@app.command("plans")
def list_plans(as_json: options.AsJson = False) -> None:
    """List the built-in plans.

    Example: pmemdash study plans
    """
    output.report(connect().get("built-in-plans"), show_built_in, as_json)


@app.command("plan")
def print_plan(
    name: Annotated[str | None, typer.Argument(metavar="[BUILT_IN]", help="A built-in plan.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Print this study's plan instead.")] = None,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of plans instead.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Print a plan's YAML, to edit it or keep it in git.

    Example: pmemdash study plan fio-sweep > sweep.yaml
    """
    if (name is not None) + (study is not None) + schema != 1:
        raise typer.BadParameter("give one of BUILT_IN, --study and --schema")
    api = connect()
    if schema:
        output.emit(api.get("plan-schema"))
        return
    plan = api.get("built-in-plans", name) if name else api.get("studies", study_id(api, study or ""), "plan")
    if plan is None:
        raise Refused("no_plan", f"{study} has no plan. `pmemdash study apply` gives it one.")
    output.report(plan, lambda plan: output.say_verbatim(plan["text"].removesuffix("\n")), as_json)


@app.command()
def apply(
    plan: Annotated[str, typer.Argument(metavar="FILE_OR_BUILT_IN", help="A YAML file, or a built-in plan's name.")],
    study: options.Study,
    bind: Annotated[
        list[str] | None,
        typer.Option(metavar="SLOT=TARGET", help="What a slot stands for; a list as A,B. Repeat for more."),
    ] = None,
    scale: Annotated[str, typer.Option(metavar="NAME", help="One of the plan's scales, such as quick.")] = "full",
    preview: Annotated[bool, typer.Option("--preview", "--dry-run", help="Show what would run, and stop.")] = False,
    queue_timeout: options.QueueTimeout = None,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a plan on your hosts, and save its figures in a study.

    Example: pmemdash study apply fio-sweep --study s --bind target=local --scale quick --wait
    """
    bindings = options.pairs("--bind", bind)
    api = connect()
    body = _source(api, plan) | {"study": study, "bindings": bindings, "scale": scale}
    if not preview:
        body |= options.given(queue_timeout_s=queue_timeout)
        report_execution(api, api.post_once("executions", body=body), wait=wait, timeout_s=timeout, as_json=as_json)
    shown = api.post("plans", "preview", body=body)
    output.report(shown, show_plan_preview, as_json)


def _source(api: "Api", plan: str) -> Document:
    if not (plan == STANDARD_INPUT or "/" in plan or plan.endswith((".yaml", ".yml")) or Path(plan).is_file()):
        return {"built_in": plan}
    return {"text": plan_text(api, plan)}


def plan_text(api: "Api", plan: str) -> str:
    """Of a file that holds a valid plan."""
    text = read_text(plan, "The plan")
    if problems := api.post("plans", "validate", body={"text": text})["problems"]:
        lines = "".join(f"\n{plan}:{each['line']}: {each['message']}" for each in problems)
        raise Refused("bad_plan", f"The plan cannot be used.{lines}", {"problems": problems})
    return text

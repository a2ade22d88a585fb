"""Puts a report's data, script and styles into one HTML file."""

import base64
import hashlib
import html
import json
from pathlib import Path

from pmemdash.core.database import Json
from pmemdash.core.errors import Conflict

BUILT = Path(__file__).parents[1] / "web/report"


def _built(name: str) -> str:
    try:
        return (BUILT / name).read_text(encoding="utf-8")
    except FileNotFoundError as error:
        raise Conflict(
            "This installation has no built front end, which draws a report. Run `make install` in its checkout.",
            code="no_front_end",
        ) from error


def render(report: Json) -> str:
    script, styles = _built("script.js"), _built("styles.css")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # Mantine and Plotly set inline styles, and Plotly draws a heat map as an image.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "font-src data:; base-uri 'none'; form-action 'none'"
    )
    data = json.dumps(report, separators=(",", ":")).replace("<", "\\u003c")  # so no text can end its element
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="only light">
<link rel="icon" href="data:,">
<title>{html.escape(report["study"]["name"])}</title>
<style>{styles}</style>
</head>
<body>
<div id="root"></div>
<noscript>This report draws itself with JavaScript. Save it, and open it in a browser. It needs no network.</noscript>
<script type="application/json" id="report">{data}</script>
<script>{script}</script>
</body>
</html>
"""

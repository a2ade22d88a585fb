"""Why and advice for the findings about I/O and its tools."""

EXPLANATIONS = {
    "interrupted": (
        "A run that is cut short may hold little but its warm-up, and is not the case that its labels name.",
        "Run it again in full. If it was meant to end early, give its file the hint ended_on_purpose.",
    ),
    "io_errors": (
        "Requests that fail take another time than those that work, so the trial is in no comparison.",
        "Read the tool's messages in the raw file, remove the cause and run it again.",
    ),
}

"""Why each finding on a comparison or a figure matters, and what to do about it."""

_NOT_ALL = "The figure does not show all that was measured."

EXPLANATIONS: dict[str, tuple[str, str]] = {
    "environment_differs": (
        "Any of these can move the result, so the ratio may not be due to what is compared.",
        "Make the sides alike and measure again. If the difference is meant, acknowledge this.",
    ),
    "environment_varies": (
        "The mean then describes no one set-up, and its interval takes the difference for noise.",
        "Label the runs by what differs and compare across that label, or exclude the odd trials.",
    ),
    "virtual_ahead": (
        "A hypervisor seldom makes I/O faster. The host may be caching what the guest takes for direct I/O.",
        "Turn off the host's cache for the disk (cache=none in libvirt), and check the native side's set-up.",
    ),
    "far_apart": (
        "Firmware, software and the wear of devices drift, and the drift is then counted as a difference.",
        "Measure the sides in turns, as a plan does. If they are meant to be apart, set measured_apart.",
    ),
    "too_few_trials": (
        "With so few trials, noise cannot be told from a real difference.",
        "Run more trials of both sides, in turns.",
    ),
    "outlier": (
        "It counts like any other trial, so it pulls the mean and widens the interval.",
        "Look at its series for a disturbance. Exclude it only if you find a cause; otherwise run more trials.",
    ),
    "mixed_machines": (
        "The hardware may explain a difference: even machines of one model differ by a few percent.",
        "Measure both sides on one machine, filter on machine, or compare across it.",
    ),
    "mixed_builds": (
        "A hypervisor's build can move the result as much as what is compared.",
        "Filter on build, or compare across it.",
    ),
    "mixed_databases": (
        "Each database has its own data and settings, so the mean describes none of them.",
        "Filter on existing_database, or compare across it.",
    ),
    "mixed_roles": ("The sides then count different devices.", "Give all the runs roles."),
    "different_sources": ("Tools do not count alike.", "Record both sides with the same tool."),
    "ignored_labels": (
        "The mean is of different cases, and depends on how many trials each has.",
        "Stop ignoring the label, or filter on one of its values.",
    ),
    "not_ignored": ("One trial would count several times.", "Filter on the label instead."),
    "overlap_unknown": (
        "A request may be counted twice, or not at all.",
        "Name only devices that do not overlap, in roles and in filters.",
    ),
    "percentiles_omit_submission": (
        "The percentiles look far better than what an application would see.",
        "Use total latency, which fio reports with lat_percentiles=1, or a synchronous engine.",
    ),
    "trials_left_out": (_NOT_ALL, "See the reason beside each trial that is left out."),
    "best_baseline": (
        "The best of several noisy means is a little too good, which favours the baseline.",
        "To compare at equal settings, leave best_of out.",
    ),
    "unknown_label": ("Cases that were meant to be apart may be averaged.", "Check the label's spelling."),
    "parts_stay_split": (
        "Averaging the parts would give a wrong figure.",
        "Read each part by itself, or record histograms for percentiles.",
    ),
    "worst_vm": ("The true percentile of all operations may be lower.", "Compare across target to see each."),
    "no_roles": ("Data and log load a device in different ways.", "Give each device its role."),
    "roles_share_device": ("The breakdown shows only their sum.", "Use a volume on another device for each role."),
    "completion_latency": (
        "A mean can lie above the percentiles that stand beside it.",
        "For percentiles of the whole request, run fio with lat_percentiles=1.",
    ),
    "no_histogram": ("Percentiles alone do not give the curve.", "Record every trial with a histogram."),
    "too_many_series": (_NOT_ALL, "Narrow the figure to the runs that matter."),
    "series_left_out": (_NOT_ALL, "Look at the series on its run's page."),
    "several_cases": ("The lines differ in more than what is compared.", "Filter on one case."),
    "one_of_several": ("One migration does not show how much they vary.", "Compare migration_duration to see all."),
    "pick_missing": ("Another migration is drawn in its place.", "Pick again."),
    "no_baseline": (
        "There is nothing to divide the throughput by.",
        "Let the baseline's load run for a while before its migration.",
    ),
}

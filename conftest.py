from pmemdash.startup import collect_garbage_less_often

collect_garbage_less_often()
pytest_plugins = ["testing.fixtures", "testing.lab", "testing.vcsim"]


def pytest_collection_modifyitems(config, items):
    """Side by side, the slow files go first, so that the quick ones fill the gaps at the end."""
    if hasattr(config, "workerinput"):
        slow = {item.path for item in items if item.get_closest_marker("slow")}
        items.sort(key=lambda item: item.path not in slow)

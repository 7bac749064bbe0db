import gc

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As the server does: what is imported by now need never be searched for garbage."""
    gc.freeze()
    gc.set_threshold(100_000)


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left running one alone at the end."""
    items.sort(key=lambda item: item.path.name != "test_random_walk.py")

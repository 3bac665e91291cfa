import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

USE_THEANO = ("tests/neural/", "tests/experiments/", "tests/test_notebooks.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Theano compiles under one lock, so its tests share a worker while the other runs the rest."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("theano" if item.nodeid.startswith(USE_THEANO) else "rest"))

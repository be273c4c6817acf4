import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    """A test that gives no seed gets the same sheets every time. `monkeypatch.undo()` brings back the secret ones."""
    monkeypatch.setattr("exactbeta.classroom.sheets.codes.secret_seed", lambda: 1)

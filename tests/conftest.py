import pytest

from tests.support.control_plane import ControlPlane


@pytest.fixture(scope="session")
def control_plane(tmp_path_factory):
    """Shared, so each test works in a namespace of its own."""
    with ControlPlane(tmp_path_factory.mktemp("control-plane")) as plane:
        yield plane

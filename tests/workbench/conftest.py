import pytest
from served import serving


@pytest.fixture(scope="session")
def drafts(tmp_path_factory):
    return tmp_path_factory.mktemp("drafts")


@pytest.fixture(scope="session")
def server(drafts):
    with serving(drafts) as served:
        yield served

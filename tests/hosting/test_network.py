import pytest

from tests.hosting.callers import WAYS, call_out, calls
from tests.hosting.shooting import shoot
from tests.support.server import serve


@pytest.mark.parametrize(
    ("offline", "network", "reach_a", "reach_b"),
    [
        (True, {"allow": "127.0.0.1"}, False, False),
        (True, {}, False, False),
        (False, {"block": "127.0.0.1/a/*"}, False, True),
        (False, {"allow": ["127.0.0.1/a/*", "*.example"]}, True, False),
    ],
)
def test_what_a_folder_may_reach(tmp_path, ladle, offline, network, reach_a, reach_b):
    with serve(tmp_path) as server:
        call_out(ladle, server.url, ["a", "b"])
        run = shoot(tmp_path, ladle, {"offline": offline}, network=network)
    assert run.results.counts == {"new": 1}
    assert calls(server, "a") == (WAYS if reach_a else set())
    assert calls(server, "b") == (WAYS if reach_b else set())


def test_offline_keeps_a_url_catalog_to_its_host_even_through_a_redirect(tmp_path, ladle):
    with serve(ladle) as server, serve(tmp_path) as second:
        elsewhere = second.url.replace("127.0.0.1", "localhost")
        server.other_url = elsewhere
        call_out(ladle, elsewhere)
        call_out(ladle, f"{server.url}other-origin/")
        run = shoot(tmp_path, server.url, {"offline": True})
    assert run.results.counts == {"new": 1}
    assert calls(server) == WAYS
    assert second.requests == []

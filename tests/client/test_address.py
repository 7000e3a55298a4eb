import pytest

from scorewire.client import Client

NEARBY = (
    "localhost:8000 127.0.0.1:8000 [::1]:8000 192.168.1.5:8000 172.20.0.2 [fd00::2] scores laptop.local:8000"
)
FAR = "scores.example.com scores.example.com:8443/scores 203.0.113.5:8000 [2001:db8::1] local.example.com"


@pytest.mark.parametrize(("scheme", "addresses"), [("http", NEARBY), ("https", FAR)], ids=["nearby", "far"])
def test_an_address_with_no_scheme_is_plain_http_only_nearby(scheme, addresses):
    for address in addresses.split():
        assert Client(address).url == f"{scheme}://{address}"
        assert Client(f"http://{address}").url == f"http://{address}"

"""Signing in to the console, what each role sees there, and tokens and volunteers' links."""

import re
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from scorewire.web.network import network_host
from tests.browser.chromium import PHONE
from tests.browser.console import (
    TOKEN,
    answer,
    expect_order,
    expect_settled,
    opened_row,
    press,
    problem,
    row,
    sign_in,
)
from tests.browser.looks import expect_health
from tests.support.calls import call, get, make_token, ok, send, start
from tests.support.samples import SAMPLE_1


@pytest.fixture
def server(serve):
    return serve(token=TOKEN)


def session_of(server, token):
    return httpx.get(f"{server.url}/api/session", headers={"Authorization": f"Bearer {token}"}).json()


def test_sign_in_keeps_the_token_out_of_urls_and_scripts(server, visit):
    send(server, "final", SAMPLE_1[0], "junk")
    urls = []

    def note_urls(page):
        page.on("request", lambda request: urls.append(request.url))
        page.on("websocket", lambda socket: urls.append(socket.url))

    page = visit(f"{server.url}/ops", prepare=note_urls)
    page.get_by_label("Your token").fill("a guess")
    page.keyboard.press("Enter")
    expect(page.locator("#sign-in-problem")).to_contain_text("not the server's token")
    sign_in(page, f" {TOKEN} ")
    expect(page.locator(".anomaly")).to_contain_text("junk")
    page.reload()
    expect_health(page, "Live")
    assert page.evaluate("[document.cookie, localStorage.length, sessionStorage.length]") == ["", 0, 0]

    press(page, "Sign out")
    expect(page.get_by_label("Your token")).to_be_visible()
    assert page.request.get(f"{server.url}/api/feeds").status == 401
    assert not any(TOKEN in url for url in urls)


def test_signing_out_ends_a_copy_of_the_cookie_and_its_socket(server, visit):
    page = sign_in(visit(f"{server.url}/ops"), TOKEN)
    copy = visit(f"{server.url}/", prepare=lambda other: other.context.add_cookies(page.context.cookies()))
    copy.evaluate(
        """url => new Promise((opened) => {
            const socket = Object.assign(new WebSocket(url), { onmessage: () => opened() });
            socket.onclose = ({ code }) => (document.documentElement.dataset.closed = code);
        })""",
        f"{server.ws_url}/ws/anomalies",
    )
    assert copy.request.get(f"{server.url}/api/feeds").status == 200

    press(page, "Sign out")

    expect(copy.locator("html")).to_have_attribute("data-closed", "1008")
    assert copy.request.get(f"{server.url}/api/feeds").status == 401


def test_each_role_is_shown_only_its_own_controls(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    start(server, "Spain", "Italy", id="other")
    scoring = {"Set score", "Start clock", "Finish the match", "Add…", "Undo…"}
    running = {"New match", "Rename", "Swap names", "Details…", "Sound off"}
    roles = {
        TOKEN: scoring | running | {"Delete…"},
        make_token(server, "night", "operator"): scoring | running,
        make_token(server, "table", "scorer", match="cup"): scoring,
        make_token(server, "mirror", "reader"): set(),
    }

    for token, controls in roles.items():
        page = sign_in(visit(f"{server.url}/ops"), token)
        expect(opened_row(page, "cup").get_by_text("No plays yet")).to_be_visible()
        assert set(page.get_by_role("button").all_inner_texts()) & roles[TOKEN] == controls
        expect(page.get_by_role("button", name="+1 Sweden")).to_have_count(int(bool(controls)))
        expect(row(page, "other")).to_have_count(int(controls != scoring))
        page.close()


def test_token_is_made_shown_once_and_revoked_which_signs_its_holder_out(server, visit):
    page = sign_in(visit(f"{server.url}/ops#tokens"), TOKEN)
    dialog = page.get_by_role("dialog")

    press(page, "New token")
    dialog.get_by_label("Role").select_option("operator")
    dialog.get_by_label("Name").fill("night shift")
    page.keyboard.press("Enter")
    expect(problem(dialog)).to_contain_text("Try night-shift.")
    answer(page, "Make the token", Name="night-shift")
    secret = dialog.get_by_label("Token", exact=True).input_value()
    answer(page, "Close")
    expect(page.locator("input[readonly]")).to_have_count(0)

    holder = sign_in(visit(f"{server.url}/ops"), secret)
    expect(holder.locator("#summary")).to_contain_text("night-shift (operator)")
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    link = {"name": "table-1", "role": "scorer", "court": "c1", "expires_at": tomorrow}
    ok(call(server, "POST", "/api/tokens", link, token=secret))
    page.reload()
    press(page, "Revoke night-shift")
    expect(dialog).to_contain_text("ends too: table-1.")
    answer(page, "Revoke")

    expect(holder.locator("#sign-in")).to_contain_text("Your session has ended")
    expect(page.locator("#tokens li")).to_have_count(0)


def test_operator_makes_a_volunteers_link_that_its_qr_code_holds_and_that_scores(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = sign_in(visit(f"{server.url}/ops", **PHONE), make_token(server, "night", "operator"))
    dialog = page.get_by_role("dialog")

    press(opened_row(page, "cup"), "Volunteer")
    expect(dialog.get_by_label("Lasts").locator("option")).to_have_text(["12 hours", "1 day", "3 days"])
    dialog.get_by_label("Lasts").select_option("3 days")
    answer(page, "Make the link", Name="table-1")

    link = dialog.get_by_label("Link", exact=True).input_value()
    address, _, secret = link.partition("#token=")
    assert address == f"{server.url}/matches/cup/score"
    assert session_of(server, secret).items() >= {"name": "table-1", "role": "scorer", "match": "cup"}.items()
    [made] = [token for token in get(server, "/api/tokens")["tokens"] if token["name"] == "table-1"]
    assert datetime.fromisoformat(made["expires_at"]) - datetime.now(UTC) > timedelta(hours=71)

    rows = ok(server.http.post("/api/qr", json={"text": link}))["rows"]
    expect(dialog.locator("path")).to_have_attribute("d", re.compile("."))
    drawn = dialog.locator("path").evaluate(
        """(path, size) => Array.from({length: size}, (_, y) =>
            Array.from({length: size}, (_, x) => +path.isPointInFill({x: x + .5, y: y + .5})).join(""))""",
        len(rows),
    )
    assert drawn == rows

    answer(page, "Close")
    volunteer = visit(link, **PHONE)
    volunteer.get_by_role("button", name=re.compile(r"Norway.*\+1|\+1.*Norway")).tap()
    press(row(page, "cup"), "History")
    expect(page.locator(".history li").first).to_contain_text("by table-1, 0–0 to 0–1")


def test_a_link_that_is_made_on_the_servers_own_machine_has_its_address_on_the_network(serve, visit):
    if (host := network_host("0.0.0.0")) is None:
        pytest.skip("This machine is on no network.")
    server = serve("--host", "0.0.0.0", token=TOKEN)
    start(server, "Sweden", "Norway", id="cup")
    page = sign_in(visit(f"{server.url}/ops"), TOKEN)
    press(opened_row(page, "cup"), "Volunteer")
    answer(page, "Make the link", Name="table-1")
    link = page.get_by_role("dialog").get_by_label("Link", exact=True).input_value()
    assert link.startswith(f"http://{host}:{server.port}/matches/cup/score#token=")


def test_courts_list_what_is_on_and_next_with_their_screens_and_a_link_for_a_volunteer(server, visit):
    start(server, "Sweden", "Norway", id="cup", court="north")
    start(server, "Spain", "Italy", id="later", court="north", status="scheduled")
    start(server, "Chile", "Peru", id="elsewhere", court="south")
    page = sign_in(visit(f"{server.url}/ops#courts"), TOKEN)
    north = page.locator("[data-court=north]")

    expect(north).to_contain_text(re.compile("Now .*Sweden.*0–0.*Next .*Spain", re.DOTALL))
    for name, path in {"Screen": "/courts/north", "Overlay": "/courts/north/overlay"}.items():
        assert north.get_by_role("link", name=name).evaluate("link => link.href") == server.url + path
    press(north, "Volunteer")
    answer(page, "Make the link")
    address, _, secret = page.get_by_label("Link", exact=True).input_value().partition("#token=")
    assert address == f"{server.url}/courts/north/score"
    answer(page, "Close")

    volunteer = sign_in(visit(f"{server.url}/ops"), secret)
    expect_order(volunteer, "cup")
    press(volunteer, "+1 Norway")
    north.get_by_role("link", name="Sweden").click()
    expect_settled(row(page, "cup"), "0–1")

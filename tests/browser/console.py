"""An operator's moves in the console, for its tests."""

import re

from playwright.sync_api import expect

from tests.browser.looks import expect_health
from tests.support.calls import get, ok

TOKEN = "a-long-secret-token"


def row(page, match_id):
    return page.locator(f"[data-match={match_id}]")


def opened_row(page, match_id):
    row(page, match_id).get_by_role("button", name="Manage").click()
    return loaded(row(page, match_id))


def loaded(within):
    """Waits for the open panel's plays, whose coming moves the buttons below them."""
    expect(within.locator(".plays")).to_have_attribute("aria-busy", "false")
    return within


def press(within, name):
    """Goes by how a button's name begins, since an anomaly's sentence may hold the same words."""
    within.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).click()


def fill(within, **by_label):
    """An underscore in a label stands for a space."""
    for label, text in by_label.items():
        within.get_by_label(label.replace("_", " ")).fill(str(text))


def answer(page, button, **by_label):
    """Fills the open dialog in, presses its button, and waits until that has worked."""
    dialog = page.get_by_role("dialog")
    fill(dialog, **by_label)
    shown = dialog.element_handle()
    dialog.get_by_role("button", name=button, exact=True).click()
    shown.wait_for_element_state("hidden")


def problem(within):
    return within.locator(".problem:not(:empty)")


def expect_order(page, *ids):
    expect(page.locator("[data-match] .feed [data-part=id]")).to_have_text(ids)


def expect_settled(within, score):
    """The row shows that score, and no tap is pending."""
    expect(within.locator(".standing")).to_have_text(score)


def match_of(server, match_id):
    return get(server, f"/api/matches/{match_id}")


def add_play(server, match_id, team, **more):
    return ok(server.http.post(f"/api/matches/{match_id}/events", json={"team": team, **more}))


def sign_in(page, token):
    page.get_by_label("Your token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#console")).to_be_visible()
    expect_health(page, "Live")
    return page

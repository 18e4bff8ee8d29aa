"""The line's pages in a real browser, with Chromium's stand-in for a microphone."""

import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from app.web.server import make_app
from app.web.site import Site
from tests.app.line.phones import PINK_BOLLWORM, listener, say, served, take_back
from tests.app.web.clients import sign_in
from tests.app.web.test_in_chromium import DESKTOP, PATIENCE, PHONE, check, press

pytestmark = pytest.mark.slow

MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


def test_a_farmer_asks_on_a_phone_and_is_corrected_from_the_office(make_line):
    line = make_line(voice="openai/whisper-tiny", threads=1)
    say(line, "aphids on wheat")
    app = make_app(Site(line.services, line.library.answer_service))
    sign_in(client := TestClient(app), line.services, "admin", "admin")
    with served(app, listener()) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=MICROPHONE)
        phone, staff = (browser.new_page(viewport=size, base_url=url) for size in (PHONE, DESKTOP))
        for page in (phone, staff):
            page.set_default_timeout(PATIENCE)
        staff.context.add_cookies([{"name": "sandarbh", "value": client.cookies["sandarbh"], "url": url}])

        phone.goto("/farmers")
        phone.get_by_role("button", name="Ask by speaking").click()
        phone.wait_for_timeout(500)
        press(phone, "Listening. Tap when you have finished")
        expect(phone.locator("main")).to_contain_text("We did not catch that")
        phone.get_by_label("Your message").fill(PINK_BOLLWORM)
        press(phone, "Send")
        expect(phone.locator("main")).to_contain_text("700 ml")
        check(phone)

        staff.goto("/queue")
        check(staff)
        press(staff, "aphids on wheat", "link")
        staff.get_by_label("Search the public documents").fill("aphids on cotton")
        press(staff, "Find passages")
        check(staff)
        take_back(line.services, product="Zentrofos")
        staff.goto("/admin/corrections")
        check(staff)
        press(staff, "Send these notices (1)")
        check(staff)

        phone.goto("/farmers")
        expect(phone.locator("main")).to_contain_text("दुरुस्ती")

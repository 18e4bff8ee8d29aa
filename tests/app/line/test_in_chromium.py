"""The line's pages in a real browser, with Chromium's stand-in for a microphone."""

import shutil

from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from app.web.server import make_app
from app.web.site import Site
from tests.app.line.phones import PINK_BOLLWORM, listener, say, served, take_back
from tests.app.web.clients import sign_in
from tests.app.web.test_in_chromium import DESKTOP, PATIENCE, PHONE, check, press

MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


def test_a_farmer_asks_on_a_phone_and_is_corrected_from_the_office(make_line):
    line = make_line(voice="openai/whisper-tiny", threads=1)
    say(line, "aphids on wheat")
    app = make_app(Site(line.office, line.library.desk))
    sign_in(client := TestClient(app), line.office, "admin", "admin")
    with served(app, listener()) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=MICROPHONE)
        phone, desk = (browser.new_page(viewport=size, base_url=url) for size in (PHONE, DESKTOP))
        for page in (phone, desk):
            page.set_default_timeout(PATIENCE)
        desk.context.add_cookies([{"name": "sandarbh", "value": client.cookies["sandarbh"], "url": url}])

        phone.goto("/farmers")
        phone.get_by_role("button", name="Ask by speaking").click()
        phone.wait_for_timeout(500)
        press(phone, "Listening. Tap when you have finished")
        expect(phone.locator("main")).to_contain_text("We did not catch that")
        phone.get_by_label("Your message").fill(PINK_BOLLWORM)
        press(phone, "Send")
        expect(phone.locator("main")).to_contain_text("700 ml")
        check(phone)

        desk.goto("/queue")
        check(desk)
        press(desk, "aphids on wheat", "link")
        desk.get_by_label("Search the public documents").fill("aphids on cotton")
        press(desk, "Find passages")
        check(desk)
        take_back(line.office, product="Zentrofos")
        desk.goto("/admin/corrections")
        check(desk)
        press(desk, "Send these notices (1)")
        check(desk)

        phone.goto("/farmers")
        expect(phone.locator("main")).to_contain_text("दुरुस्ती")

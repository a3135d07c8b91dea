import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from signreader.core.image import encode_jpeg
from signreader.scripts.main import main

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

SIGN = "ΦΟΥΡΝΟΣ Ζεστό ψωμί"
# Headless browsers have no voices. These two note what they are given.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{name: "online", lang: "el-GR"}, {name: "local", lang: "el-GR", localService: true}];
speechSynthesis.speak = ({text, voice}) => spoken.push([voice.name, text]);
"""
HAND_OVER = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "a.jpg"));
    const Event = kind === "drop" ? DragEvent : ClipboardEvent;
    document.dispatchEvent(new Event(kind, {dataTransfer: data, clipboardData: data}));
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory, bakery):
    film = tmp_path_factory.mktemp("camera") / "film.mjpeg"
    film.write_bytes(encode_jpeg(bakery) * 3)
    camera = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*camera, "--disable-quic"])


@pytest.fixture
def page(browser, site, request):
    permissions = ["camera", "clipboard-read", "clipboard-write"]
    page, faults = browser.new_page(viewport={"width": 360, "height": 740}, permissions=permissions), []
    expect.set_options(timeout=30_000)
    page.on("request", lambda own: own.url.removeprefix("blob:").startswith((site, "data:")) or faults.append(own.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.add_init_script(VOICES)
    page.goto(site)
    yield page
    if folder := os.environ.get("SIGNREADER_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{request.node.name}.png")
    page.close()
    assert not faults


def test_a_photo_is_read_copied_and_spoken_by_keyboard_at_phone_width(page, example):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a photo").press("Enter")
    chooser.value.set_files(example)
    expect(page.get_by_role("status")).to_contain_text("3 signs found")
    expect(page.get_by_role("listitem").filter(has_text=SIGN)).to_contain_text("Ζεστό Ψωμί, <img src=x onerror")
    assert (page.locator("polygon").count(), page.locator("li img").count()) == (9, 0)
    assert page.locator("#outlines").bounding_box() == page.locator("#photo").bounding_box()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("button", name=f"Copy {SIGN}").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == SIGN
    page.get_by_role("button", name="Speak the signs").press("Space")
    assert ["local", SIGN] in [[voice, text.split(".")[0]] for voice, text in page.evaluate("spoken")]


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_photo_can_be_handed_over_and_a_bad_one_clears_its_signs(page, bakery, kind):
    page.evaluate(HAND_OVER, [kind, list(encode_jpeg(bakery, 80))])
    expect(page.get_by_role("listitem")).to_contain_text(SIGN)
    page.evaluate(HAND_OVER, [kind, list(b"junk")])
    expect(page.get_by_role("status")).to_have_text("The photo was not read: not a picture in a known format")
    assert page.get_by_role("listitem").count() == 0


def test_the_live_view_speaks_a_sign_once(page):
    page.get_by_label("Speak new signs at once").check()
    page.get_by_role("button", name="Start the camera").click()
    expect(page.get_by_role("status")).to_contain_text(SIGN)
    for _ in range(3):
        page.wait_for_event("response")
    assert len(page.evaluate("spoken")) == 1
    expect(page.get_by_role("button", name="Stop the camera")).to_be_visible()


def test_the_api_docs_load_nothing_from_elsewhere(page, site):
    page.goto(f"{site}/docs")
    expect(page.get_by_text("/health").first).to_be_visible()


def test_an_annotated_video_plays_with_its_timing(browser, write_video, bakery, tmp_path):
    video = write_video("a.mp4", [bakery] * 3, [0, 0.1, 2])
    assert main(["read", str(video), "--annotate", str(tmp_path / "drawn")]) == 0
    with browser.new_page() as page:
        page.goto((tmp_path / "drawn/a.mp4").as_uri())
        page.wait_for_function("document.querySelector('video')?.readyState >= 2")
        assert page.evaluate("document.querySelector('video').duration") >= 2

"""The bytes that Chromium transfers, headers included, to show a new visitor the form."""

import os
import shutil

from playwright.sync_api import sync_playwright

from benchmarks.figures import Figure, Missing
from benchmarks.forms import open_week
from benchmarks.seasons import SLUG


def measure(setup):
    if not (chromium := os.environ.get("TEST_CHROMIUM") or shutil.which("chromium")):
        raise Missing("Chromium: put it on the path, or set TEST_CHROMIUM")
    with open_week(setup) as site, sync_playwright() as playwright:
        site.serve()
        page, requests = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: requests.append(request))
        page.goto(f"{site.url}/s/{SLUG}/", wait_until="networkidle")
        if foreign := [each.url for each in requests if not each.url.startswith(f"{site.url}/")]:
            raise AssertionError(f"The form loads from other hosts: {foreign}")
        sizes = [each.sizes() for each in requests]
    total = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    work = f"The form's first page, {len(sizes)} requests to our own host"
    yield Figure(work, "KB", total / 1000, "the limit", 50, at_most=1)

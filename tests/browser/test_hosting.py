from playwright.sync_api import expect

from dashboard.hosts import sitemap
from scripts.chromium import at_rest, draw
from tests.browser.actions import click, go_to, text
from tests.browser.proxy import stripping_proxy

ONE = ((0.5, 0.2), (0.5, 0.8))
BLOCK_STORAGE = """for (const name of ["sessionStorage", "localStorage"])
  Object.defineProperty(window, name, { get() { throw new Error(`${name} is blocked`); } });"""


def test_the_app_works_behind_a_proxy_that_strips_its_prefix_and_the_port(server, visit):
    with stripping_proxy("/user/ada/proxy/8501", server.port) as (address, strays):
        page = visit(address)
        draw(page, ONE)
        expect(page.get_by_test_id("prediction")).to_have_text("1")
        links = page.locator(".lab a[href]").evaluate_all("all => all.map(link => link.href)")
        assert f"{address}story" in {link.partition("?")[0] for link in links}
        go_to(page, "Routing")
        click(page, "copy-link")
        link = page.get_by_test_id("link").input_value()
        assert link.startswith(f"{address}routing?")
        other = visit(link)
        assert text(other, "prediction") == "1"
        go_to(other, "Home")
        assert text(other, "prediction") == "1"
    assert [path for path in strays if path != "/favicon.ico"] == []


def test_every_page_works_with_storage_blocked(visit):
    page = visit("glossary")
    page.add_init_script(BLOCK_STORAGE)
    page.goto(page.url.removesuffix("glossary"))
    at_rest(page)
    draw(page, ONE)
    for name in sitemap.IN_BAR[1:]:
        go_to(page, name.title())
    go_to(page, "Home")
    assert text(page, "prediction") == "1"

"""What a user does to a page, and what can be read back from it, through WebDriver."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# WebDriver has no log that both browsers keep, so each page keeps its own from its load on.
NOTE_FAULTS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
"""


class Tab:
    def __init__(self, driver):
        self.driver = driver
        self.until = WebDriverWait(driver, 120, 0.2, [StaleElementReferenceException]).until

    def open(self, address):
        self.driver.get("about:blank")  # or an address that differs after its "#" would not load
        self.driver.get(address)
        self.driver.execute_script(NOTE_FAULTS)
        self.at_rest()

    def at_rest(self, page=None):
        """Wait until the page has shown the answer to everything that it asked."""
        named = f'[data-page="{page}"]' if page else ""
        self.find(f'.lab{named}[data-ready]:not([aria-busy="true"])')
        assert self.driver.execute_script("return window.faults ?? []") == []

    def find(self, selector):
        return self.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector), selector)

    def __getitem__(self, testid):
        return self.find(f'[data-testid="{testid}"]')

    def text(self, testid):
        return self[testid].get_property("textContent")

    def pixels(self, testid):
        return self.driver.execute_script("return arguments[0].toDataURL()", self[testid])

    def click(self, *testids):
        for testid in testids:
            self[testid].click()
            self.at_rest()

    def go_to(self, page):
        """By the bar at the top, which is Streamlit's in the app and ours on the site."""
        in_app = f'[data-testid="stTopNavLink"][href$="/{page}"]'
        self.find(f'{in_app}, .site-bar a[data-to="{page}"]').click()
        self.driver.execute_script(NOTE_FAULTS)
        self.at_rest(page)

    def drag(self, testid, corners):
        """With the mouse, through points given as fractions of the element."""
        element = self[testid]
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", element)
        size = element.size
        first, *rest = [
            (round((x - 0.5) * size["width"]), round((y - 0.5) * size["height"]))
            for x, y in corners
        ]
        mouse = ActionChains(self.driver).move_to_element_with_offset(element, *first)
        mouse.click_and_hold()
        for point in rest:
            mouse.move_to_element_with_offset(element, *point)
        mouse.release().perform()
        self.at_rest()

// @ts-check
// Two things that Streamlit's frame around our pages leaves undone.

/** On a phone its menu covers the page, and stays open after a choice. */
export function closeMenuOnChoice() {
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest('[data-testid="stSidebarNavLink"]'))) return;
    /** @type {HTMLElement | null} */
    const collapse = document.querySelector('[data-testid="stSidebarCollapseButton"] button');
    collapse?.click();
  });
}

/**
 * It stores a chosen theme under the path that the tab was loaded from, and so forgets it when
 * another page is reloaded. On leaving, every page's path gets the same choice.
 * @param {() => string[]} addresses  Of all pages.
 */
export function shareThemeAmongPages(addresses) {
  const key = (/** @type {string} */ address) => `stActiveTheme-${new URL(address).pathname}-v2`;
  const [arrival] = performance.getEntriesByType("navigation");
  addEventListener("pagehide", () => {
    try {
      const choice = localStorage.getItem(key(arrival.name));
      for (const address of addresses()) if (choice) localStorage.setItem(key(address), choice);
    } catch {} // blocked in an embedded frame
  });
}

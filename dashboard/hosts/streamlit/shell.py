"""The script that Streamlit runs: its navigation, and a component in which a page draws itself."""

from functools import partial

import streamlit as st

from dashboard.hosts import sitemap
from dashboard.hosts.page_setup import WEB, page_setup
from dashboard.text import Language, choose_language, say


def _language() -> Language:
    """The user's choice, else the link's, else the browser's. A choice stays in the address."""
    chosen = st.session_state.get("language") or st.query_params.get("lang")
    language = choose_language(chosen, st.context.locale)
    if chosen:
        st.session_state["language"] = st.query_params["lang"] = language
    return language


def _show(name: str, language: Language) -> None:
    js = (WEB / "hosts" / "component.js").read_text(encoding="utf-8")
    lab = st.components.v2.component("capsule_lab", js=js, isolate_styles=False)
    asked = lab(
        key=f"lab-{name}",
        data={"page": name, "setup": page_setup(language)},
        on_page_change=lambda: None,
        on_language_change=lambda: None,
    )
    if asked.language:
        st.session_state["language"] = str(asked.language)
        st.rerun()
    if str(asked.page) in pages:
        st.switch_page(pages[asked.page])


language = _language()
pages = {
    name: st.Page(
        partial(_show, name, language),
        title=say(language, f"shell.pages.{name}"),
        url_path=name,
        default=name == "home",
        visibility="hidden" if name in sitemap.LESSONS else "visible",
    )
    for name in sitemap.PAGES
}
groups = {"": (*sitemap.IN_BAR, *sitemap.LESSONS), say(language, "shell.more"): sitemap.IN_MENU}
page = st.navigation(
    {title: [pages[name] for name in names] for title, names in groups.items()}, position="top"
)
icon = str(WEB / "icon.svg")
st.set_page_config(page_title=f"{page.title} · Capsule Lab", page_icon=icon, layout="wide")
st.logo(icon)
page.run()

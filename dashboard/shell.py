"""The script that Streamlit runs: its navigation, and a component in which a page draws itself."""

from functools import partial

import streamlit as st

from capsule_core.ink.decoding import MAX_BYTES
from capsule_core.trace_file import MAX_FILE_BYTES
from dashboard import sitemap
from dashboard.palette import css_variables
from dashboard.routes import WEB, base_path
from dashboard.text import LANGUAGES, Language, catalogue, choose_language, say
from dashboard.view import MAX_ITERATIONS, MAX_POINTS, Change, View


@st.cache_resource(show_spinner=False)
def _sources() -> tuple[str, str]:
    # Shared rules come first, so that a page's own can override them.
    sheets = [
        path.read_text(encoding="utf-8")
        for folder in ("shell", "widgets", "draw", "pages")
        for path in sorted((WEB / folder).rglob("*.css"))
    ]
    return (WEB / "component.js").read_text(encoding="utf-8"), css_variables() + "".join(sheets)


def _language() -> Language:
    """The user's choice, else the link's, else the browser's. A choice stays in the address."""
    chosen = st.session_state.get("language") or st.query_params.get("lang")
    language = choose_language(chosen, st.context.locale)
    if chosen:
        st.session_state["language"] = st.query_params["lang"] = language
    return language


def _show(name: str, language: Language) -> None:
    js, css = _sources()
    lab = st.components.v2.component("capsule_lab", js=js, css=css, isolate_styles=False)
    asked = lab(
        key=f"lab-{name}",
        data={
            "page": name,
            "lessons": sitemap.LESSONS,
            "base": base_path(),
            "language": language,
            "languages": LANGUAGES,
            "text": catalogue(language),
            "defaults": View().model_dump(by_alias=True),
            "limits": {
                "points": MAX_POINTS,
                "change": {axis: Change.bounds(axis) for axis in Change.model_fields},
                "iterations": MAX_ITERATIONS,
                "pictureBytes": MAX_BYTES,
                "votesBytes": MAX_FILE_BYTES,
            },
        },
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
    )
    for name in (*sitemap.TOOLS, *sitemap.LEARN)
}
groups = {"": sitemap.TOOLS, say(language, "shell.learn"): sitemap.LEARN}
page = st.navigation(
    {title: [pages[name] for name in names] for title, names in groups.items()}, position="top"
)
icon = str(WEB / "icon.svg")
st.set_page_config(page_title=f"{page.title} · Capsule Lab", page_icon=icon, layout="wide")
st.logo(icon)
page.run()

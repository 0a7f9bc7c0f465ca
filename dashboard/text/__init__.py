"""Every word of the app. Each language is a folder of TOML files with the same keys.

A string is HTML, in which ``{name}`` is a placeholder and ``$c$`` is one of SYMBOLS. Whatever fills
a placeholder stays text. ``{n|voter|voters}`` takes the first form where n is 1, and a page turns
the article before a placeholder into "an" where the value needs it.
"""

import html
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "zh"]
LANGUAGES: dict[Language, str] = {"en": "English", "zh": "中文"}

# How each symbol is set, and the glossary entry that it opens.
SYMBOLS = {
    "u": ("<i>u</i><sub>i</sub>", "u"),
    "W": ("<i>W</i><sub>ij</sub>", "W"),
    "u_hat": ("<i>û</i><sub>j|i</sub>", "u_hat"),
    "b": ("<i>b</i><sub>ij</sub>", "b"),
    "b_i": ("<i>b</i><sub>i</sub>", "b"),
    "c": ("<i>c</i><sub>ij</sub>", "c"),
    "c_i": ("<i>c</i><sub>i</sub>", "c"),
    "s": ("<i>s</i><sub>j</sub>", "s"),
    "|s|": ("‖<i>s</i><sub>j</sub>‖", "s"),
    "v": ("<i>v</i><sub>j</sub>", "v"),
    "|v|": ("‖<i>v</i><sub>j</sub>‖", "length"),
    "sum": ("Σ<sub>i</sub>", "sum"),
    "sum_j": ("Σ<sub>j</sub>", "sum"),
    "all_votes": ("Σ<sub>k</sub> <i>û</i><sub>j|k</sub>", "attention"),
    "variance": ("<i>σ</i><sub>j</sub>²", "em"),
    "activation": ("<i>a</i><sub>j</sub>", "em"),
    "r": ("<i>r</i>", "r"),
    "squash": ("squash", "squash"),
    "softmax": ("softmax", "softmax"),
    "m+": ("<i>m</i><sup>+</sup>", "margins"),
    "m-": ("<i>m</i><sup>−</sup>", "margins"),
    "lambda": ("<i>λ</i>", "lambda"),
    "alpha": ("<i>α</i>", "alpha"),
    "T": ("<i>T</i><sub>j</sub>", "T"),
    # Those of the story alone.
    "max": ("max", "extremes"),
    "min": ("min", "extremes"),
    "ReLU": ("ReLU", "relu"),
    "rotate": ("<i>R</i>", "rotation"),
    "translate": ("<i>T</i>", "translation"),
    "scale": ("<i>S</i>", "scaling"),
    "M": ("<i>M</i>", "pose_matrix"),
    "P": ("<i>P</i>", "pose_matrix"),
    "f": ("<i>f</i>", "equivariance"),
    "g": ("<i>g</i>", "invariance"),
    "x": ("<i>x</i>", "input"),
    "x_i": ("<i>x</i><sub>i</sub>", "input"),
    "w": ("<i>w</i><sub>i</sub>", "neuron"),
    "a": ("<i>a</i>", "neuron"),
    "h": ("<i>h</i>", "neuron"),
}


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield f"{prefix}.{key}", value
        else:
            yield from _flatten(f"{prefix}.{key}", value)


def symbol_markup(name: str) -> str:
    markup, term = SYMBOLS[name]
    return f'<var data-term="{term}">{markup}</var>'


@cache
def catalogue(language: Language) -> dict[str, str]:
    """All strings by their dotted keys, the first part of which is the file's name."""
    return {
        key: re.sub(r"\$([^$]+)\$", lambda match: symbol_markup(match[1]), text)
        for path in sorted((Path(__file__).parent / language).glob("*.toml"))
        for key, text in _flatten(path.stem, tomllib.loads(path.read_text(encoding="utf-8")))
    }


def say(language: Language, key: str, /, **values: object) -> str:
    """A string with its placeholders filled, in the little HTML that Plotly understands too."""
    template = re.sub(r"</?var[^>]*>", "", catalogue(language)[key])
    template = re.sub(
        r"\{(\w+)\|([^|}]*)\|([^}]*)\}", lambda m: m[2 if str(values[m[1]]) == "1" else 3], template
    )
    return template.format_map({name: as_text(value) for name, value in values.items()})


def as_text(value: object) -> str:
    return html.escape(str(value), quote=False)


def choose_language(*wishes: str | None) -> Language:
    """The first of these language tags that the app speaks."""
    for wish in wishes:
        for language in LANGUAGES:
            if (wish or "").lower().split("-")[0] == language:
                return language
    return "en"

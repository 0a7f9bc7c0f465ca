"""The look that all charts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dashboard.charts.palette import PALETTES, Palette, Theme
from dashboard.text import Language, say

Spec = dict[str, Any]


@dataclass(frozen=True)
class Style:
    language: Language
    theme: Theme
    class_names: Sequence[str]
    section: str = "figures"  # of the catalogue, for axis titles and hover text

    @property
    def colours(self) -> Palette:
        return PALETTES[self.theme]

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, f"{self.section}.{key}", **values)

    def axis(self, title: str | None, **settings: object) -> Spec:
        return {
            "title": {"text": self.say(f"axes.{title}") if title else "", "standoff": 6},
            "gridcolor": self.colours.neutral,
            "zerolinecolor": self.colours.border,
            "automargin": True,
            "fixedrange": True,
            **settings,
        }

    def figure(self, name: str, data: list[Spec], layout: Spec, /, **values: object) -> Spec:
        """The page sets the title and the hint itself, where they can wrap."""
        colours = self.colours
        common = {
            "meta": {"name": name, "values": {key: str(value) for key, value in values.items()}},
            "font": {"family": "Source Sans, sans-serif", "size": 12, "color": colours.muted},
            "paper_bgcolor": colours.card,
            "plot_bgcolor": colours.card,
            "margin": {"l": 44, "r": 10, "t": 8, "b": 38},
            "showlegend": len(data) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hovermode": "closest",
            "hoverlabel": {
                "bgcolor": colours.text,
                "bordercolor": colours.text,
                "font": {"color": colours.card},
            },
        }
        return {"data": data, "layout": common | layout}

    def hover(self, name: str, /, **slots: str) -> str:
        """A hover template from the catalogue, with Plotly's own slots in its placeholders."""
        filled = {key: f"%{{{slot}}}" for key, slot in slots.items()}
        return self.say(f"hover.{name}", **filled) + "<extra></extra>"

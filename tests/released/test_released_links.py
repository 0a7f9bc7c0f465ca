"""Links that the second release made. tests/web/test_links.py opens those of the first."""

import json
from pathlib import Path

from tests.web.node import in_node

LINKS = json.loads((Path(__file__).parent / "v2/links.json").read_text(encoding="utf-8"))


def test_a_released_link_opens_with_its_weights_and_every_field_of_its_view():
    tokens = [each["token"] for each in LINKS.values()]
    opened = in_node("state/links.js", "return Promise.all(tokens.map(decodeLink))", tokens=tokens)
    for link, stored in zip(opened, LINKS.values(), strict=True):
        assert link["weights"] == stored["weights"]
        assert {name: link["view"].get(name) for name in stored["view"]} == stored["view"]

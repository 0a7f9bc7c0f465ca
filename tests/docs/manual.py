"""The documentation's pages, and the code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("pretrained/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    """The lines of its shell blocks, then the whole commands in its sentences."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    pattern = r"`(python -m [\w.]+|capsule-lab \w+(?: --[\w-]+ [a-z][\w/-]+)+)`"
    inline = re.findall(pattern, page.read_text(encoding="utf-8"))
    return [line.split(" #")[0].strip(" &") for line in lines if line.strip()] + inline

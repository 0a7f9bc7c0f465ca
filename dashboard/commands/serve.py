"""``capsule-lab serve``."""

import os
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli

from dashboard.library import MODEL_VARIABLE, open_model


def run(arguments: Namespace) -> int:
    os.environ[MODEL_VARIABLE] = arguments.model
    open_model(None)  # a bad model is reported here, in one line, before a server starts
    # As flags, because these must hold whatever the user's own Streamlit settings say.
    flags = [f"--server.address={arguments.host}", "--browser.gatherUsageStats=false"]
    if arguments.port:
        flags.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        flags.append("--server.headless=true")
    app = Path(__file__).parents[1] / "app.py"
    cli.main(["run", str(app), *flags], prog_name="streamlit", standalone_mode=False)
    return 0

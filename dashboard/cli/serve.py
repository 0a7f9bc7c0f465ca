"""``capsule-lab serve``."""

import os
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli

from capsule_core.own_network.importing import names_code
from dashboard.models.library import MODEL_VARIABLE, open_model
from dashboard.models.own_model import FACTORY_VARIABLE, own_model


def run(arguments: Namespace) -> int:
    variable = FACTORY_VARIABLE if names_code(arguments.model) else MODEL_VARIABLE
    os.environ[variable] = arguments.model
    # A bad model is reported here, in one line, before a server starts.
    own_model(None)
    open_model(None)
    # As flags, because these must hold whatever the user's own Streamlit settings say.
    flags = [
        f"--server.address={arguments.host}",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
    ]
    if arguments.port:
        flags.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        flags.append("--server.headless=true")
    app = Path(__file__).parents[1] / "app.py"
    cli.main(["run", str(app), *flags], prog_name="streamlit", standalone_mode=False)
    return 0

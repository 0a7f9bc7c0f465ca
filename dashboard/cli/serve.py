"""``capsule-lab serve``."""

import os
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli

from dashboard.models import FACTORY_VARIABLE, MODEL_VARIABLE


def run(arguments: Namespace) -> int:
    """For a model of the user's choice. A bad one is reported in one line, and no server starts."""
    from capsule_core.own_network.importing import names_code
    from dashboard.models.library import named, open_file
    from dashboard.models.own_model import own_model

    if names_code(arguments.model):
        os.environ[FACTORY_VARIABLE] = arguments.model
        own_model(None)
    else:
        open_file(*named(arguments.model))
        os.environ[MODEL_VARIABLE] = arguments.model
    return _listen(arguments)


def run_default(arguments: Namespace) -> int:
    """The default model needs no check, so the server listens before PyTorch has loaded."""
    os.environ.pop(MODEL_VARIABLE, None)
    return _listen(arguments)


def _listen(arguments: Namespace) -> int:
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

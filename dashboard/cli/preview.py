"""``capsule-lab preview``."""

from argparse import Namespace

from capsule_core import InputError
from dashboard.hosts.site.preview import site_server


def run(arguments: Namespace) -> int:
    folder, port = arguments.folder, arguments.port
    if not (folder / "index.html").is_file():
        raise InputError("no_site", f"{folder} holds no site. `capsule-lab site` writes one.")
    try:
        server = site_server(folder, port)
    except OSError as error:
        message = f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
        raise InputError("port_in_use", message) from error
    with server:
        print(f"The site is at http://127.0.0.1:{port}/ until you press Ctrl+C.", flush=True)
        server.serve_forever()
    return 0

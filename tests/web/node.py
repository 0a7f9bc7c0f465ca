"""Running the browser's modules in Node.js, on values that Python writes."""

import base64
import json
import subprocess

from dashboard.hosts.page_setup import WEB
from dashboard.models.wire import to_frame

_RUNNER = """
import { readFileSync } from "node:fs";
const { web, modules, body, frame } = JSON.parse(readFileSync(0, "utf8"));
const load = (path) => import(new URL(path, web));
const wire = await load("backends/wire.js");
const { bytesOf } = await load("maths/image.js");
const scope = Object.assign({}, ...(await Promise.all(modules.map(load))));
Object.assign(scope, wire.fromFrame(bytesOf(frame).buffer));
const run = (async () => {}).constructor(...Object.keys(scope), body);
const result = await run(...Object.values(scope));
const plain = (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value);
process.stdout.write(JSON.stringify(result ?? null, plain));
"""


def in_node(modules, body, **values):
    """What ``body`` returns. The modules' exports and the values are in its scope.

    The values travel as the app's own messages do, so they may hold tensors and ``Binary``.
    """
    job = {
        "web": f"{WEB.as_uri()}/",
        "modules": modules.split(),
        "body": body,
        "frame": base64.b64encode(to_frame(values)).decode(),
    }
    command = ["node", "--input-type=module", "--eval", _RUNNER]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

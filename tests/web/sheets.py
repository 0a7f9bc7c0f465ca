"""Reading sheets as the page does: Node.js photographs them, and Python answers."""

from dashboard.calls.scene import SceneCall, shipped_poses
from tests.web.node import in_node

_SCENE = ("poses", "strokes", "camera", "handwriting", "sheet", "cases", "reading", "traces")
MODULES = " ".join(
    [*(f"maths/scene/{name}.js" for name in _SCENE), "backends/calls.js", "state/symbols.js"]
)
HEART = "0 -22 -16 -50 -46 -46 -52 -10 0 50 0 50 52 -10 46 -46 16 -50 0 -22"
OTHER_HEART = "0 -18 -20 -48 -50 -40 -48 0 2 52 2 52 50 -14 42 -52 12 -48 0 -18"


def requests(sheets, symbols="[]", **values):
    """What the page would send. ``sheets`` and ``symbols`` are lists, written in JavaScript."""
    body = f"""const [sent, symbols] = [[], {symbols}];
        const note = (request) => Promise.reject(sent.push(sceneMessage(request)));
        await Promise.allSettled(({sheets}).map((sheet) => readSheet(note, {{sheet, symbols}})));
        return sent"""
    return in_node(MODULES, body, **values)


def read(sheets, each, symbols="[]", **values):
    """What the expression ``each`` makes of the ``scene`` of every sheet."""
    calls = map(SceneCall.model_validate, requests(sheets, symbols, **values))
    body = f"""const scenes = ({sheets}).map((sheet, n) =>
            readSheet(async () => replies[n], {{sheet, symbols: []}}));
        const names = (wholes) => wholes.map(({{name}}) => name).join(" ");
        return (await Promise.all(scenes)).map((scene) => ({each}))"""
    replies = [call.read_by(shipped_poses()) for call in calls]
    return in_node(MODULES, body, replies=replies, **values)

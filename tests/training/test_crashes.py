"""Training in a real process, whose writes the system cuts short."""

import subprocess
import sys
from pathlib import Path

import pytest

from capsule_core import load_model
from capsule_core.formats.checkpoint import read_tensors
from dashboard.cli import main
from tests.training.sample_data import write_idx_set

pytest.importorskip("resource")

TRAIN = "train --data bars --conv-channels 4 --primary-types 2 --steps 2 --batch-size 8"
FILES = ("model.safetensors", "state.safetensors")

# Past the limit on a file's size, a write fails as on a full disk. If SIGXFSZ has its default
# action, the system kills the process there instead, and no Python code runs afterwards.
LIMITED = """
import resource, signal, sys
from dashboard.cli import main
action, limit, *words = sys.argv[1:]
signal.signal(signal.SIGXFSZ, getattr(signal, action))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
sys.exit(main(words))
"""


@pytest.mark.parametrize("cut", FILES)
@pytest.mark.parametrize("killed", [True, False], ids=["killed", "disk full"])
def test_the_last_checkpoint_survives_a_broken_save_and_resumes(killed, cut):
    write_idx_set(Path("bars"), range(3), size=12)
    longer = f"{TRAIN} --further-steps 2"
    assert main(f"{longer} --out whole".split()) == main(f"{TRAIN} --out run".split()) == 0
    run = Path("run")
    before = (run / cut).read_bytes()

    action, limit = "SIG_DFL" if killed else "SIG_IGN", len(before) // 2
    command = [sys.executable, "-B", "-c", LIMITED, action, str(limit)]
    resume = f"{longer} --out run --resume".split()
    broken = subprocess.run([*command, *resume], capture_output=True, text=True)

    litter = [path.stat().st_size for path in run.glob(f"{cut}.*.partial")]
    if killed:
        assert broken.returncode < 0
        assert litter == [limit]
    else:
        assert (broken.returncode, litter) == (1, [])
        assert f"{run / cut}'. The last checkpoint is whole." in broken.stderr
        assert "Traceback" not in broken.stderr
    assert (run / cut).read_bytes() == before
    assert load_model(run).config.classes == 3
    assert read_tensors(run / "state.safetensors", "training state")[1]["step"] == 2

    assert main(resume) == 0
    assert not [*run.glob("*.partial")]
    for name in FILES:
        assert (run / name).read_bytes() == Path("whole", name).read_bytes()

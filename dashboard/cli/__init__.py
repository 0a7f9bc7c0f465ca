"""The ``capsule-lab`` command. Nothing heavy is imported until a subcommand needs it."""

import argparse
import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from dashboard.cli import terminal

# Named here as well as in the library, so that --help need not import PyTorch.
DEFAULT_MODEL = "mnist"
EXPERIMENTS = (
    "models",
    "transformations",
    "scrambling",
    "data-size",
    "overlap",
    "crowding",
    "speed",
    "routing",
    "turned-cnn",
    "poses",
    "turning",
    "agreement",
    "overlap-model",
)


def _whole_number(lowest: int, highest: int = 2**31) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text} is not from {lowest} to {highest}")
        return int(text)

    return integer


def _add_model(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="M",
        help=f"a shipped name, a model file or a run's folder{more} (default: %(default)s)",
    )
    parser.add_argument(
        "--rule",
        dest="own_rule",
        metavar="R",
        help="package.module:RULE, if the model was trained with a rule of your own",
    )


def _add_data(parser: argparse.ArgumentParser, with_pen: bool = True) -> None:
    add = parser.add_argument
    add(
        "--data",
        type=Path,
        metavar="PATH",
        help="a folder of IDX files, a .npz, CSV or Parquet file, or a folder of pictures for each "
        "class (default: download MNIST)",
    )
    add("--label", metavar="COLUMN", help="a table's column of labels: its name, first or last")
    add(
        "--emnist",
        action=argparse.BooleanOptionalAction,
        help="whether the images are stored transposed, as EMNIST's are, and named by its mapping "
        "file (default: only if the files' names begin with emnist)",
    )
    if with_pen:
        add("--pen-data", type=Path, metavar="FILE", help="pen strokes as UNIPEN text, or its .gz")
    add("--device", default="cpu", help="a PyTorch device, such as cuda (default: cpu)")


def _add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the network", "the defaults are the paper's").add_argument
    add(
        "--network",
        choices=("paper", "parts", "poses"),
        default="paper",
        help="parts has 25 voters whose votes can be drawn, and its own default sizes and steps; "
        "poses reads digits at any place, angle and size, and has fixed sizes",
    )
    add(
        "--rule",
        metavar="R",
        help="dynamic (the default), none, attention, em, or your own as package.module:RULE",
    )
    add(
        "--class-names",
        nargs="+",
        metavar="NAME",
        help="one for each class, in order (default: the labels, or the folders' names)",
    )
    add(
        "--ink",
        action=argparse.BooleanOptionalAction,
        help="whether the images are handwriting, to be cleaned and centred as MNIST's are "
        "(default: only if they are framed that way already)",
    )
    for flag, highest, meaning in (
        ("--image-size", 1024, "side of the input (default: an IDX file's own, 28 for pictures)"),
        ("--kernel-size", 63, "of both convolutions (default: 9, or a third of a smaller image)"),
        ("--conv-channels", 4096, "channels of the first convolution (default: 256)"),
        ("--primary-types", 1024, "types of primary capsule (default: 32)"),
        ("--primary-dim", 256, "dimensions of a primary capsule (default: 8)"),
        ("--class-dim", 256, "dimensions of a class capsule (default: 16)"),
        ("--iterations", 100, "of routing (default: 3, or 1 for a rule with no loop)"),
    ):
        add(flag, type=_whole_number(1, highest), metavar="N", help=meaning)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="capsule-lab",
        description="See inside a capsule network. With no command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=version("capsule-lab"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        # An abbreviated flag would stop working as soon as a similar one is added.
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    serve = command("serve", "open the app")
    add = serve.add_argument
    add("--port", type=_whole_number(1, 65535), metavar="N", help="default: 8501, or the next free")
    add("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1, this machine only")
    add("--no-browser", action="store_true", help="do not open a browser")
    _add_model(serve, "; or your own network, as package.module:factory")

    predict = command(
        "predict", "read the digit in each picture, or with --model poses every digit"
    )
    predict.add_argument("files", nargs="+", type=Path, metavar="FILE", help="pictures or folders")
    predict.add_argument("--json", action="store_true", help="print JSON")
    _add_model(predict)

    trace = command("trace", "save every quantity of a picture's routing")
    add = trace.add_argument
    add("file", type=Path, metavar="FILE", help="a picture")
    add("--iterations", type=_whole_number(1, 100), metavar="N", help="default: as in training")
    add("--out", type=Path, required=True, metavar="OUT", help="t.npz, or a page: t.html")
    _add_model(trace)

    check = command("check", "hold a saved routing against the paper's Procedure 1")
    check.add_argument("file", type=Path, metavar="FILE.npz", help="with u_hat, b, c, s and v")
    check.add_argument(
        "--max-megabytes",
        type=_whole_number(1),
        metavar="N",
        help="that the file may unpack to (default: 500, or twice its size if that is more)",
    )

    diagnose = command("diagnose", "measure every routed layer, and say what is wrong")
    _add_model(diagnose, "; or your own network, as package.module:factory")
    _add_data(diagnose, with_pen=False)
    add = diagnose.add_argument
    add("--limit", type=_whole_number(1), default=1000, metavar="N", help="inputs (default: 1000)")
    add("--out", type=Path, metavar="OUT.html", help="also write the report as a page")

    site = command("site", "write the app as a static site, which needs no Python to serve")
    site.add_argument("out", type=Path, metavar="OUT", help="a new folder, or an earlier site")
    _add_model(site)

    preview = command("preview", "serve a static site to this machine")
    add = preview.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder that `capsule-lab site` wrote")
    add("--port", type=_whole_number(1, 65535), default=8000, metavar="N", help="default: 8000")

    train = command("train", "train a network")
    _add_data(train)
    add = train.add_argument
    add("--out", type=Path, metavar="DIR", help="default: runs/ and the name of the data's folder")
    add("--steps", type=_whole_number(1), metavar="N", help="default: 4200; parts 4500; poses 7500")
    add(
        "--further-steps",
        type=_whole_number(0),
        metavar="N",
        help="a second cycle, on distorted images; with --resume it extends a finished run",
    )
    add("--batch-size", type=_whole_number(1), metavar="N", help="default: 128, or 64 for parts")
    add("--seed", type=_whole_number(0), metavar="N", help="default: 0")
    add("--resume", action="store_true", help="continue the run in --out; repeat its other flags")
    _add_network(train)

    evaluate = command("evaluate", "measure a model on test data")
    _add_model(evaluate)
    _add_data(evaluate)
    add = evaluate.add_argument
    add("--json", action="store_true", help="print JSON")
    add("--save", action="store_true", help="write the survey that the app shows, beside the model")
    add("--symbol-data", type=Path, metavar="FILE", help="for poses: a zip of Omniglot's strokes")
    add("--routing", type=Path, metavar="OUT.csv", help="write a row on each image's routing")

    experiment = command("experiment", "put a claim about capsules to the test")
    add = experiment.add_argument
    add("name", choices=(*EXPERIMENTS, "all"), metavar="NAME", help="one of: %(choices)s")
    add("--data", type=Path, metavar="DIR", help="MNIST's IDX files (default: download them)")
    add("--out", type=Path, metavar="DIR", help="for runs and results (default: runs/experiments)")
    add = experiment.add_mutually_exclusive_group().add_argument
    add("--save", action="store_true", help="replace the results and networks that the app shows")
    add("--quick", action="store_true", help="run at a tiny size, only to see that it works")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    terminal.write_utf8_to_pipes()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    arguments = build_parser().parse_args(words)
    try:
        status = _run(arguments)
        sys.stdout.flush()  # so that a closed pipe is met here
    except BrokenPipeError:  # as after `| head -1`: the reader has all that it wants
        terminal.discard_further_output()
        return 141  # what a shell reports for any program that a closed pipe has ended
    except KeyboardInterrupt:
        return 130
    return status


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "serve" and arguments.model == DEFAULT_MODEL and not arguments.own_rule:
        from dashboard.cli.serve import run_default

        return run_default(arguments)

    from capsule_core import InputError
    from capsule_core.own_network.importing import load_own_rule
    from capsule_core.training.devices import limit_threads, memory_errors_explained
    from dashboard.cli.outputs import refuse_overwriting_inputs

    if "files" in arguments:
        arguments.files = terminal.expand_wildcards(arguments.files)
    limit_threads()
    try:
        refuse_overwriting_inputs(arguments)
        if own_rule := getattr(arguments, "own_rule", None):
            load_own_rule(own_rule)
        command = importlib.import_module(f"dashboard.cli.{arguments.command}")
        with memory_errors_explained():
            status: int = command.run(arguments)
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        print(f"capsule-lab: {error}", file=sys.stderr)
        return 1
    return status

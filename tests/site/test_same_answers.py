"""The site's back end against Python's, call by call."""

import io
from dataclasses import replace

import numpy as np
import pytest
import torch

from capsule_core import Trace, render_strokes, route
from capsule_core.formats.checkpoint import shipped_models
from capsule_core.formats.trace_file import trace_bytes
from capsule_core.formats.trace_upload import read_upload
from capsule_core.model import what_if
from capsule_core.routing.rule import shipped_rules
from dashboard.models.library import open_model
from dashboard.models.wire import as_source
from scripts.chromium import SEVEN, at_rest
from tests.site.replies import assert_agree, from_python, from_site

DRAWN = {"strokes": [SEVEN]}
RING = {"strokes": [[(0, 0), (6, 0), (6, 9), (0, 9), (0, 0)]]}
GRID = {"pixels": as_source((torch.arange(28 * 28) % 3 == 0).float().view(28, 28))}
CHANGE = {"thickness": 0.7, "shear": 0.2, "scale": 0.9, "rotation": 25, "x": 1.5, "y": -2}
WRONG = [{"voter": 7, "source": RING}, {"voter": 12, "source": None}]
VOTES = np.random.default_rng(0).normal(0, 0.4, (2, 7, 3, 5)).astype("float32")
OWN = {name: getattr(route(torch.tensor(VOTES), 4), name).numpy() for name in "bcsv"}


@pytest.fixture(scope="module")
def page(browser, host):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.goto(f"{host.site}glossary/")
        at_rest(page)
        yield page


def both_replies(page, call, request, file=None):
    python = from_python(open_model(request.get("model")), call, request, file)
    python.pop("findings", None)
    return from_site(page, call, request, file), python


def compare(page, call, request, file=None):
    """The site's reply, once both back ends have answered alike. A refusal is no answer."""
    site, python = both_replies(page, call, request, file)
    assert "error" not in python and "error" not in site, (python.get("error"), site.get("error"))
    assert_agree(site, python)
    return site


def shared_refusal(page, call, request, file=None):
    """The code with which both back ends refuse."""
    site, python = both_replies(page, call, request, file)
    assert_agree(site["error"], python["error"])
    return site["error"]["code"]


@pytest.mark.parametrize("model", [*shipped_models(), "claims/no_routing"])
def test_every_network_routes_a_drawing_as_torch_does(page, model):
    compare(page, "trace", {"model": model, "source": DRAWN})


@pytest.mark.parametrize(
    "options",
    [
        {"model": "mnist", "excerpt": True, "layers": True},
        {"model": "mnist", "excerpt": True, "whatIf": {"types": [3], "cells": [14], "voters": [9]}},
        {"model": "overlap", "excerpt": True, "wrongParts": [{"voter": 200, "source": RING}]},
        {"change": CHANGE},
        {"change": {"thickness": -1.2}},
        {"iterations": 1},
        {"model": "parts-em", "excerpt": True, "wrongParts": WRONG},
        {"model": "parts-em", "whatIf": {"routingOff": True}},
        {"iterations": 7, "wrongParts": WRONG},
        {"whatIf": {"routingOff": True, "voters": [6, 9999]}},
        {"whatIf": {"untrained": True}, "layers": False},
    ],
    ids=str,
)
def test_a_changed_trace_is_torchs(page, options):
    compare(page, "trace", {"model": "parts", "source": DRAWN} | options)


def test_it_doubts_what_python_doubts(page):
    cross = {"strokes": [[(0, 0), (9, 9)], [(9, 0), (0, 9)], [(0, 4), (9, 4)], [(4, 0), (4, 9)]]}
    found = [
        compare(page, "trace", {"model": model, "source": source, "excerpt": True})["doubt"]
        for model in ("mnist", "parts")
        for source in (DRAWN, GRID, cross, {"strokes": [[(0, 0), (9, 0)]]})
    ]
    assert set(found) == {None, "short_capsules", "poor_reconstruction"}


def test_a_blank_digit_has_no_ink(page):
    blank = {"source": {"pixels": as_source(torch.zeros(28, 28))}}
    assert shared_refusal(page, "trace", blank) == "no_ink"
    with pytest.raises(AssertionError, match="no_ink"):
        compare(page, "trace", blank)


@pytest.mark.parametrize("model", ["mnist", "parts"])
def test_the_decoder_draws_as_torchs_does(page, model):
    vectors = np.random.default_rng(0).normal(0, 0.2, (5, 16)).tolist()
    compare(page, "decode", {"model": model, "vectors": vectors, "outputs": [9, 0, 3, 3, 7]})


@pytest.mark.parametrize("model", ["parts", "claims/capsnet", "claims/cnn"])
def test_a_transformed_digit_has_torchs_outputs(page, model):
    compare(page, "transform", {"model": model, "source": DRAWN, "changes": [{}, CHANGE, {"x": 3}]})


def test_the_weights_are_the_checkpoints(page):
    W = np.array(from_site(page, "weights", {"model": "parts"})["W"], "uint16").view("float16")
    assert torch.equal(torch.tensor(W).float(), open_model("parts").network.W.flatten(1))


def test_a_race_is_timed_in_the_browser(page):
    for model in ("claims/cnn", "claims/capsnet"):
        reply = from_site(page, "timing", {"model": model, "source": DRAWN, "iterations": 10})
        assert reply["answer"] == 7 and reply["milliseconds"] > 0


@pytest.mark.parametrize("rule", ["dynamic", "attention", "em"])
def test_a_lessons_votes_are_routed_as_in_python(page, rule):
    request = {"votes": VOTES[0, :, :2, :2].tolist(), "iterations": 6, "rule": rule}
    python = from_python(open_model(None), "route", request)
    assert_agree(from_site(page, "route", request), {name: python[name] for name in "bcsv"})


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def shown_wrong_parts():
    network = open_model("parts").network
    images = torch.stack([render_strokes(each["strokes"]) for each in (DRAWN, RING)])
    parts = network.windows.cut(images)[:, 11:13]
    return trace_bytes(
        what_if.silenced(what_if.misled(network, network.trace(images), [3, 8], parts), [6])
    )


def of_rule(name):
    routing = route(torch.tensor(VOTES), 2)
    return trace_bytes(replace(Trace.of(routing), rule=replace(routing.rule, name=name)))


def of_layer(**origin):
    routing = route(torch.tensor(VOTES), 2)
    return trace_bytes(Trace(**vars(routing), layer="middle", hidden=True, answers=2, **origin))


NAMES = (tuple("abcdefg"), tuple("hijklmn"))
FILES = {
    "ours": shown_wrong_parts,
    "gaussians": lambda: trace_bytes(route(torch.tensor(VOTES), 2, "em")),
    "a stranger's rule": lambda: of_rule("mine"),
    "a hidden layer of words": lambda: of_layer(tokens=(("a", "猫"),) * 2, voter_names=NAMES),
    "a colour picture": lambda: of_layer(images=torch.linspace(0, 1, 120).view(2, 3, 4, 5)),
    "a signal": lambda: of_layer(signals=torch.linspace(-1, 1, 36).view(2, 2, 9)),
    "bare": lambda: npz(lambda file, u_hat: np.save(file, u_hat), u_hat=VOTES[0]),
    "half": lambda: npz(np.savez_compressed, u_hat=VOTES.astype("float16")),
    "whole numbers": lambda: npz(u_hat=(VOTES * 3).astype("int64"), class_names=[4, 5, 6]),
    "fortran": lambda: npz(u_hat=np.asfortranarray(VOTES[0].astype(">f8"))),
    "spare axes": lambda: npz(
        u_hat=VOTES[:, :, :, None, :, None], class_names=["猫", "😀", "x" * 50]
    ),
    "outputs first": lambda: npz(u_hat=VOTES.swapaxes(1, 2), c=OWN["c"].swapaxes(2, 3), v=OWN["v"]),
    "many inputs last": lambda: npz(u_hat=np.resize(VOTES, (3, 120, 4)) / 9),
    "iterations first": lambda: npz(u_hat=VOTES, **{k: x.swapaxes(0, 1) for k, x in OWN.items()}),
    "a last b": lambda: npz(u_hat=VOTES[0], b=OWN["b"][0], s=OWN["s"][0, :3] * 2),
    "a learned start": lambda: npz(u_hat=VOTES, c=OWN["c"][0, 1:]),
    "wrong c": lambda: npz(u_hat=VOTES[0], c=OWN["c"][0] / 3),
    "v alone": lambda: npz(u_hat=VOTES[0], v=OWN["v"][0] / 2),
}

REFUSED = {
    "not_npz": lambda: npz(u_hat=VOTES)[:-40],
    "no_votes": lambda: npz(votes=VOTES, x=1),
    "votes_shape": lambda: npz(u_hat=VOTES[0, 0]),
    "votes_type": lambda: npz(u_hat=VOTES > 0),
    "votes_names": lambda: npz(u_hat=VOTES, class_names=["a"]),
    "votes_not_finite": lambda: npz(u_hat=np.full((3, 3, 2), np.inf, "float16")),
    "votes_too_many": lambda: npz(u_hat=np.zeros((101, 101, 1))),
    "votes_too_large": lambda: npz(np.savez_compressed, u_hat=np.zeros((900, 10, 256), "float32")),
    "steps_shape": lambda: npz(u_hat=VOTES, c=OWN["s"]),
    "steps_count": lambda: npz(u_hat=VOTES, c=OWN["c"], v=OWN["v"][:, :2]),
    "steps_too_many": lambda: npz(u_hat=VOTES[0], c=np.zeros((101, 7, 3))),
    "newer_trace": lambda: npz(u_hat=VOTES, format_version=9),
    "damaged_trace": lambda: npz(u_hat=VOTES, format_version=1, silenced=[7]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_in_python(page, name):
    file = FILES[name]()
    last = compare(page, "route", {}, file)["file"]["examples"] - 1
    compare(page, "route", {"example": last, "swapAxes": True}, file)
    compare(page, "route", {"iterations": 5, "whatIf": {"voters": [1]}}, file)


def with_one_changed(name, place, value):
    own = OWN | {name: OWN[name].copy()}
    own[name][place] = value
    return own


@pytest.mark.parametrize(
    "own",
    [
        OWN,
        {"c": OWN["c"]},
        {name: values.astype("float16") for name, values in OWN.items()},
        with_one_changed("b", (1, 0, 2, 1), 5),
        with_one_changed("v", (1, 1, 2, 0), np.nan),
        OWN | {"c": OWN["c"] * 3 / 7},
        OWN | {"s": OWN["s"] / 7},
        OWN | {"v": OWN["s"]},
    ],
)
def test_the_first_fault_of_a_whole_file_is_where_python_finds_it(page, own):
    file = npz(u_hat=VOTES, **own)
    replies = from_site(page, "route", {}, file), from_python(open_model(None), "route", {}, file)
    site, python = (
        [
            (each["line"], each["iteration"], each["details"]["example"])
            for each in reply["findings"]
        ]
        for reply in replies
    )
    assert site == python[:1]


@pytest.mark.parametrize("code", REFUSED)
def test_a_bad_file_is_refused_as_in_python(page, code):
    assert shared_refusal(page, "route", {}, REFUSED[code]()) == code


@pytest.mark.parametrize("rule", shipped_rules())
def test_every_rule_routes_votes_of_any_shape(page, rule):
    assert compare(page, "route", {"iterations": 10}, of_rule(rule))["rule"]["name"] == rule


def test_an_opened_file_keeps_its_own_numbers(page):
    own = {name: values[0] * np.float32(1.1) for name, values in OWN.items()}
    reply = from_site(page, "route", {}, npz(u_hat=VOTES[0], **own))
    assert all(np.array_equal(np.float32(reply[name]), own[name]) for name in own)


@pytest.mark.parametrize("model", ["parts", "parts-em"])
def test_a_saved_trace_is_the_file_that_python_would_write(page, model):
    request = {"model": model, "source": DRAWN, "wrongParts": WRONG, "format": "npz"}
    site = bytes(from_site(page, "trace", request)["content"])
    python = from_python(open_model(model), "trace", request)["content"].tobytes()
    ours, theirs = (np.load(io.BytesIO(content)) for content in (site, python))
    assert sorted(ours) == sorted(theirs)
    for name, array in theirs.items():
        assert (ours[name].dtype, ours[name].shape) == (array.dtype, array.shape), name
        assert_agree(ours[name].tolist(), array if array.dtype.kind == "f" else array.tolist())
    assert read_upload(site).trace.changes.misled == (7, 12)

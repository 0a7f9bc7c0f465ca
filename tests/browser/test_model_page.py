import shutil
from xml.etree import ElementTree

import pytest
import torch
from PIL import Image
from playwright.sync_api import expect

from capsule_core import CapsNet, CapsNetConfig, load_model
from capsule_core.data.labelled import Labelled
from capsule_core.formats.checkpoint import find_model, read_notes, save_model, weights_hash
from capsule_core.formats.survey import load_survey, save_survey
from capsule_core.training.evaluation import make_survey
from dashboard.models.library import open_model
from scripts.chromium import at_rest
from tests.browser.actions import choose_model, click, go_to, plotted, saved, stored_view, text


def open_first_mistake(page):
    page.get_by_test_id("mistakes").get_by_role("button").first.click()
    page.wait_for_selector('.lab[data-page="routing"]')
    at_rest(page)


def test_a_mistake_opens_as_it_was_made_and_with_its_true_label(visit):
    page = visit("model")
    plain = stored_view(page)["whatIf"]
    changes = {"whatIf": plain | {"untrained": True}, "iterations": 1}
    page.evaluate("changes => capsuleLab.session.store.act(changes)", changes)
    open_first_mistake(page)
    survey, view = open_model("mnist").survey, stored_view(page)
    assert (view["whatIf"], view["iterations"]) == (plain, None)
    assert text(page, "prediction") == f"{survey.mistaken_for[0]}"
    assert text(page, "prediction-remark") == f"Its true label is {survey.mistakes.labels[0]}"

    go_to(page, "Home")  # the user's own digit is back
    assert (text(page, "prediction"), text(page, "prediction-remark")) == ("7", "")


def test_back_from_a_mistake_keeps_the_cell_of_the_confusion_matrix(visit):
    page, counts = visit("model"), open_model("mnist").survey.confusion
    truth, read = divmod(int((counts - counts.diag().diag()).argmax()), 10)
    click(page, f"cell-{truth}-{read}")
    expected = [f"{truth} → {read}"] * int(counts[truth, read])
    mistakes = page.get_by_test_id("mistakes").get_by_role("button")
    expect(mistakes).to_have_text(expected)
    open_first_mistake(page)
    page.go_back()
    expect(mistakes).to_have_text(expected)


def test_the_overlap_models_mistakes_and_samples_name_both_digits(visit):
    page, survey = visit("model"), open_model("overlap").survey
    choose_model(page, "overlap")
    missed, other = survey.mistakes.labels[0], survey.mistakes_partners[0]
    first = page.get_by_test_id("mistakes").get_by_role("button").first
    assert first.get_attribute("title").startswith(f"Labelled {missed} and {other};")
    open_first_mistake(page)
    assert text(page, "prediction-remark") == f"Its true labels are {missed} and {other}"

    click(page, "samples")
    title = page.get_by_test_id("sample-clear-0").get_attribute("title")
    click(page, "sample-clear-0")
    assert {*title.removeprefix("A sample of ").split(" + ")} == {*text(page, "prediction").split()}


def test_the_card_names_each_departure_from_the_paper_and_folds_its_statistics(visit):
    page = visit("model")
    expect(page.get_by_test_id("curve-loss")).to_have_count(0)
    click(page, "model.evidence")
    losses = [entry.loss for entry in read_notes(open_model("mnist").path).history]
    assert plotted(page, "curve-loss", "y").tolist() == pytest.approx(losses)
    assert "constant. This departs from the paper" in text(page, "card")
    assert "Vote loss" not in text(page, "card")
    choose_model(page, "parts")
    for words in ("25 voters sees only 12×12 pixels", "Vote loss", "Voter dropout"):
        assert words in text(page, "card")
    choose_model(page, "runs/odd")
    assert "has not been measured" in page.locator('[data-panel="mistakes"]').inner_text()


@pytest.fixture
def model_with_a_bell(workplace):
    config = CapsNetConfig(
        conv_channels=2, primary_types=1, class_names=("ring\a", "<img>"), decoder_widths=(4,)
    )
    save_model(CapsNet(config), path := workplace / "runs/bell/model.safetensors")
    data = Labelled(open_model("mnist").survey.clear.pixels[:4], torch.tensor([0, 1, 0, 1]))
    save_survey(make_survey(load_model(path), data), path)
    yield "runs/bell"
    shutil.rmtree(path.parent)


def test_a_class_name_stays_text_in_a_saved_chart_whatever_it_holds(visit, model_with_a_bell):
    page = visit("model")
    choose_model(page, model_with_a_bell)
    words = [*ElementTree.parse(saved(page, "mistakes", "svg")).getroot().itertext()]
    assert {"ring\ufffd", "<img>"} <= {*words}
    assert Image.open(saved(page, "mistakes", "png")).format == "PNG"


def test_the_card_counts_and_marks_the_silent_capsules(visit, shipped):
    page = visit("model")
    longest = load_survey(find_model("mnist"), weights_hash(shipped)).longest_voters
    count = int((longest < 0.1).sum())
    expect(page.get_by_test_id("silent")).to_contain_text(f"{count} of the 1,152")
    expect(page.locator(".silent-capsules rect:not([opacity])")).to_have_count(count)

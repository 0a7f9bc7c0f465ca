import pytest

from capsule_core.model.network import parameter_count
from dashboard.calls.trace import TraceCall
from dashboard.models.library import open_model

STROKE = {"strokes": [[(0, 0), (0, 1)]]}


def layers_of(name):
    return TraceCall(source=STROKE, layers=True).answer(open_model(name))["layers"]


def test_the_layers_have_the_papers_shapes_and_counts():
    assert [(each["shape"], each["parameters"]) for each in layers_of("mnist")["all"].values()] == [
        ([28, 28], 0),
        ([256, 20, 20], 20_992),
        ([1152, 8], 5_308_672),
        ([1152, 10, 16], 1_474_560),
        ([10, 16], 0),
        ([28, 28], 1_411_344),
    ]


@pytest.mark.parametrize("name", ["parts", "overlap"])
def test_any_networks_layers_hold_all_its_weights_and_its_most_active_maps(name):
    network, found = open_model(name).network, layers_of(name)
    assert sum(each["parameters"] for each in found["all"].values()) == parameter_count(network)
    maps = network.conv1(TraceCall(source=STROKE).source.input_for(network.config)).relu()
    assert found["filters"][0] == maps.sum(dim=(1, 2)).argmax()
    assert found["maps"].bytes == maps[found["filters"]].numpy().tobytes()

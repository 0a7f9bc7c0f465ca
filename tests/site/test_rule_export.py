import math

import pytest

from capsule_core import InputError
from capsule_core.routing.rule import Rule, find_rule
from dashboard.hosts.site.graphs import refuse_fixed_sizes


def scaled_by(root):
    iterate = find_rule("dynamic").iterate
    return Rule("scaled", lambda u_hat, count: iterate(u_hat / root(u_hat.shape[-1]), count))


def test_a_rule_whose_graph_would_keep_the_examples_size_is_refused():
    refuse_fixed_sizes(scaled_by(lambda size: size**0.5))
    with pytest.raises(InputError, match='"scaled" cannot run on the site'):
        refuse_fixed_sizes(scaled_by(math.sqrt))

from benchmarks.turns import Row, Table


def test_two_checkouts_take_turns_and_their_medians_are_compared():
    order = []

    def measure(who, *times):
        for name, time in zip("ab", times, strict=True):
            order.append(who + name)
            yield Row(name, 10, 1 / 2), [time]

    table = Table()
    table.take_turns([measure("ours ", 30, 60), measure("theirs ", 90, 100)])
    table.take_turns([measure("ours ", 50, 60), measure("theirs ", 110, 100)])
    assert order[:6] == ["ours a", "theirs a", "ours b", "theirs b", "theirs a", "ours a"]
    assert [" ".join(line.split()) for line in table.lines()] == [
        "a median 40 ms against 100 ms ratio 0.40 goal 0.50 met",
        "b median 60 ms against 100 ms ratio 0.60 goal 0.50 MISSED",
    ]

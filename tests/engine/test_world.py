from hypothesis import given
from hypothesis import strategies as st

from turnlog import Component, Index, World


class Seat(Component):
    row: int = 0


BY_ROW = Index(Seat, lambda seat: [seat.row])


def total(seats):
    return sum(seat.row for seat in seats.values())


WRITES = st.lists(st.tuples(st.sampled_from("abcde"), st.none() | st.integers(0, 2)), max_size=12)


def write(world, writes):
    for key, row in writes:
        world.drop(Seat, key) if row is None else world.put(Seat(row), key)


def agrees_with_a_scan(world):
    rows = world.all(Seat)
    filed = all(world.lookup(BY_ROW, row) == [key for key in rows if rows[key].row == row] for row in range(3))
    return filed and list(rows) == sorted(rows) and world.derived(Seat, total) == total(rows)


@given(WRITES, WRITES)
def test_a_rollback_restores_rows_indexes_and_derived_values(kept, undone):
    world, expected = World(), World()
    write(world, kept)
    write(expected, kept)
    assert agrees_with_a_scan(world)
    world.shared.journal = journal = []
    write(world, undone)
    assert agrees_with_a_scan(world)
    world.roll_back(journal)
    assert world == expected and agrees_with_a_scan(world)


@given(WRITES, WRITES, WRITES)
def test_forks_share_nothing_that_either_changes(common, ours, theirs):
    world = World()
    write(world, common)
    assert agrees_with_a_scan(world)
    twin = world.fork()
    write(world, ours)
    write(twin, theirs)
    for each, own in ((world, ours), (twin, theirs)):
        expected = World()
        write(expected, common + own)
        assert each == expected and agrees_with_a_scan(each)

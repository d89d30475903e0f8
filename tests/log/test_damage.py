import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import COVER
from support.forgery import forge, frames_of, rechain
from turnlog import DamagedLogError, Encounter, InputError, Log, PluginError, TurnlogError, limits
from turnlog.log import frames
from turnlog.log.wire import pack


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A log's bytes, and where each record's frame ends."""
    path = tmp_path_factory.mktemp("small") / "log"
    Encounter.from_text("seed 1\nadd A\nroll 2d6\nrewind 2\nroll d20\n").save(path)
    walked = frames.walk(frames.Bytes.of(path))
    return path.read_bytes(), [end + frames.LINK for kind, _, end in walked if kind in (frames.RECORD, frames.REWIND)]


def opened(content):
    return Log.of(frames.Bytes(content), "log")


def test_cut_at_any_byte_exactly_the_whole_records_open(small):
    content, ends = small
    for size in range(len(content)):
        log = opened(content[:size])
        assert len(log) == sum(end <= size for end in ends)
        assert log.fault.torn if log.fault else size in ends or size < ends[0]
        assert len([record.line for record in log.records()]) == len(log)


def test_a_change_to_any_byte_is_located_and_never_taken_for_a_torn_tail(small):
    content, ends = small
    for at in range(len(content)):
        log = opened(content[:at] + bytes([content[at] ^ (1 << at % 8)]) + content[at + 1 :])
        whole = sum(end <= at for end in ends)
        assert (len(log), log.fault.record, log.fault.torn) == (whole, whole + 1, False)


def test_a_log_larger_than_memory_should_hold_reads_the_same(small, tmp_path, monkeypatch):
    (tmp_path / "log").write_bytes(small[0])
    monkeypatch.setattr(frames, "_READ_WHOLE", 0)
    monkeypatch.setattr(frames, "_CHUNK", 50)
    game = Encounter.load(tmp_path / "log")
    game.declare("roll d4")
    game.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes().startswith(small[0]) and Encounter.load(tmp_path / "copy").audit().ok


def test_a_torn_log_is_reported_read_left_alone_and_recovered(turnlog, played):
    log = played(COVER)
    torn = log.read_bytes()[:-5]
    log.write_bytes(torn)
    shown = turnlog("show", log, "--json")
    assert (shown.status, len(shown.json)) == (1, 10) and "torn at record 11" in shown.err
    assert [turnlog(*command).status for command in (("state", log), ("audit", log), ("act", log, "lock"))] == [1, 1, 1]
    assert turnlog("recover", log, "-o", "whole.turnlog").status == 0
    assert log.read_bytes() == torn
    assert turnlog("act", "whole.turnlog", "resolve", "--json").json[0]["n"] == 11


def test_a_recovered_log_brings_its_key(turnlog, played):
    log = played("roll d6\nroll d6\n")
    log.write_bytes(log.read_bytes()[:-1])
    turnlog("recover", log, "-o", "whole.turnlog")
    assert turnlog("act", "whole.turnlog", "roll d6").status == 0


def test_something_else_is_not_a_log(turnlog, tmp_path):
    (tmp_path / "a.turns").write_text(COVER)
    ran = turnlog("show", "a.turns")
    assert ran.status == 2 and "not a turnlog log" in ran.err and "turnlog play" in ran.err


def test_a_newer_format_says_so(played):
    log = played(COVER)
    rechain(log, [(frames.HEADER, pack({"format": 99, "dice": "other"}))])
    with pytest.raises(InputError, match="needs a newer turnlog"):
        Log.read(log)


def test_a_frame_that_claims_to_be_huge_is_not_read(small):
    size = limits.RECORD_BYTES + 1
    log = opened(small[0] + b"R" + size.to_bytes(4, "big") + (size ^ 0xFFFFFFFF).to_bytes(4, "big"))
    assert (len(log), log.fault.torn) == (4, False)


def test_a_record_past_its_limit_is_not_written(monkeypatch):
    game = Encounter(seed=1)
    monkeypatch.setattr(limits, "RECORD_BYTES", 10)
    with pytest.raises(InputError, match="past the limit"):
        game.declare("add Ann")
    assert (len(game), game.state()["actors"]) == (0, {})


JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-5, 60)
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text(max_size=4)
    | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["dice", "total", "waive", "x"]), inner, max_size=2)
    ),
    max_leaves=6,
)


def mangle(data, value):
    while True:
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        if not isinstance(value[key], list | dict) or not value[key] or data.draw(st.integers(0, 3)) == 0:
            value[key] = data.draw(JUNK)
            return
        value = value[key]


@given(st.data())
@settings(max_examples=250)
def test_made_up_contents_under_a_valid_chain_give_a_result_or_a_clear_error(tmp_path_factory, data):
    path = tmp_path_factory.mktemp("forged") / "log"
    Encounter.from_text(COVER + "roll 2d6\nGunner: attack Nobody\nexpect refused\nrewind 9\n").save(path)
    if data.draw(st.integers(0, 4)):
        forge(path, data.draw(st.integers(1, 14)), lambda record: mangle(data, record))
    else:
        parts, place = frames_of(path), data.draw(st.integers(0, 2))
        frame = msgpack.unpackb(parts[place][1])
        mangle(data, frame)
        rechain(path, [*parts[:place], (parts[place][0], pack(frame)), *parts[place + 1 :]])
    uses = [Encounter.show, Encounter.state, Encounter.audit, Encounter.script, Encounter.whatif, Encounter.page]
    for use in (*uses, lambda game: game.explain(11), lambda game: game.show(viewer="Runner")):
        try:
            assert use(Encounter.load(path)) is not None
        except TurnlogError as error:
            assert isinstance(error, DamagedLogError | PluginError) or error.exit_status == 2

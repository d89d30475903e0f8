"""Generated expressions, rolled and printed by the `d20` library that Avrae uses."""

import random

import d20
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from support.toy import toy
from turnlog.dice.pasted import read_post


def joined(*parts):
    return st.tuples(*(st.just(each) if isinstance(each, str) else each for each in parts)).map("".join)


def one_of(words):
    return st.sampled_from(words.split())


SMALL = st.integers(1, 3).map(str)
CHOOSING = joined(one_of("k p kh kl ph pl k> k< p< p>"), SMALL)
OPERATION = CHOOSING | joined(one_of("rr ro ra rr< ro< ro> rol roh rah e e< mi ma"), SMALL) | one_of("e>4 e6 mi4")
POOL = joined(
    st.sampled_from(["", "1", "2", "4", "6"]),
    "d",
    one_of("4 6 8 20 100 %"),
    st.lists(OPERATION, max_size=3).map("".join),
)
LABEL = st.sampled_from(["", "", " [fire]", "[+1 sword]"])
ATOM = joined(POOL | POOL | st.integers(0, 12).map(str) | one_of("0.5 1.25"), LABEL)
EXPRESSION = st.recursive(
    ATOM,
    lambda inner: (
        joined(inner, one_of("+ - * +- *-") | st.just(" + "), inner)
        | joined(inner, one_of("/ // %"), one_of("2 4"))
        | joined("-", inner)
        | joined("(", inner, ")", st.just("") | CHOOSING)
        | joined("(", inner, ", ", inner, ")", st.just("") | CHOOSING)
        | joined("(", inner, ")", one_of(">= < == !="), SMALL)
    ),
    max_leaves=4,
)


def rolled(expression, seed):
    random.seed(seed)
    try:
        return d20.roll(expression)
    except d20.RollError:
        return assume(False)


@settings(max_examples=1500)
@given(EXPRESSION, st.integers(0, 99), st.sampled_from(["", "**Damage**: ", "Longbow +1, shot 2: "]))
def test_every_printed_result_is_read_to_its_total_and_none_is_called_miscounted(expression, seed, label):
    result = rolled(expression, seed)
    post = read_post(label + str(result))
    assert (post.total, post.worked_out) == (result.total, result.total if post.dice else None)
    assert bool(post.dice) == ("d" in expression.replace("sword", ""))


@settings(max_examples=400)
@given(EXPRESSION, st.integers(0, 99), st.sampled_from(["", " to sneak past", " # vs DC 15"]))
def test_what_avrae_takes_can_be_typed_and_pasted(expression, seed, comment):
    result = rolled(expression, seed)
    record = toy().declare(f'roll "{expression}{comment}"', paste=str(result))
    assert record.event("rolled")["total"] == result.total
    assert not [
        fact.name for fact in record.events if fact.name in ("paste-miscounted", "paste-differs", "dice-unused")
    ]

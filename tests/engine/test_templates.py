from fractions import Fraction

import pytest

from turnlog.schema.sentences import parse, render


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("{x}", Fraction(87, 5), "17.4"),
        ("{x}", Fraction(-8, 3), "-2 2/3"),
        ("{x}", (3, -4), "3,-4"),
        ("{x}", "{y}", "{y}"),
        ("{x:+}", 0, "+0"),
        ("{x:yard/yards}", 1, "1 yard"),
        ("{x:words}", 2, "two"),
        ("{x:list}", ("A", "B", "C"), "A, B and C"),
        ("{x:sum}", (("d10", 7), ("Wits", 0), ("wounds", -1)), "d10 7 - wounds 1"),
        ("{x?some|none}", 0, "none"),
        ("{x=run?{x}s|walks}", "run", "runs"),
    ],
)
def test_fields_print_as_prose(template, value, text):
    assert render(template, {"x": value}) == text


@pytest.mark.parametrize("template", ["{x", "x}", "{x.__class__}", "{x:>999999}", "{x?a", "{x?" * 40 + "}" * 40])
def test_a_template_can_do_nothing_else(template):
    with pytest.raises(ValueError, match=r"\w"):
        parse(template)

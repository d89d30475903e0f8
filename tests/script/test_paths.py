import pytest

from turnlog.schema.literals import quote, unquote
from turnlog.script.words import one_line


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r'"\\nas\maps\new.txt"', r"\\nas\maps\new.txt"),
        (r"\\nas\maps\new.txt", r"\\nas\maps\new.txt"),
        (r'"\\nas\my maps\new.txt"', r"\\nas\my maps\new.txt"),
        (r'"\\\\nas\\maps\\new.txt"', r"\\nas\maps\new.txt"),
        (r'"C:\maps\new.txt"', r"C:\maps\new.txt"),
        (r'"\\maps\\new.txt"', r"\maps\new.txt"),
        (r'"\\o/"', "\\o/"),
    ],
)
def test_a_windows_path_is_read_as_typed_or_with_its_backslashes_doubled(typed, read):
    assert unquote(one_line(f"map {typed}").values[0]) == read
    assert unquote(one_line(f"map {quote(read)}").values[0]) == read

"""Filling in the pages. Everything is escaped unless a template says otherwise."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_PAGES = Environment(
    loader=PackageLoader("turnlog.viewer", "assets"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_PAGES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "default": str}


def render_template(name: str, /, **values: Any) -> str:
    return _PAGES.get_template(name).render(values)

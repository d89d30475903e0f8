"""MkDocs hooks, for pages that are written to read well in the repository."""

import posixpath
import re
from typing import Any

WRAPPING_TABLES = "<style>.rst-content table.docutils td { white-space: normal; }</style>"


def on_page_markdown(markdown: str, page: Any, **others: Any) -> str:
    """Source files are not on the site, so links to them go."""

    def without_the_link(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.file.src_uri), link[2]))
        return link[1] if target.startswith("../") else link[0]

    return re.sub(r"\[([^][]+)\]\((\.\./[^)]+)\)", without_the_link, markdown)


def on_page_content(html: str, **others: Any) -> str:
    """GitHub needs a bar in a table's code to be escaped, and here the backslash would show."""
    return WRAPPING_TABLES + html.replace("\\|", "|")

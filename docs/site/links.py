"""A MkDocs hook. The pages link to source files, which are in the repository and not on the site."""

import posixpath
import re
from typing import Any


def on_page_markdown(markdown: str, page: Any, **others: Any) -> str:
    def without_the_link(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.file.src_uri), link[2]))
        return link[1] if target.startswith("../") else link[0]

    return re.sub(r"\[([^][]+)\]\((\.\./[^)]+)\)", without_the_link, markdown)

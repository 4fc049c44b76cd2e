"""An mdBook preprocessor for the links that leave docs/, such as `[duel](../games/duel)`.

They work when a page is read as a file, but the site has nothing for them to lead to. So each
becomes its text and its path in the repository, or a link below `source-url` if book.toml sets one.
"""

import json
import re
import sys
from typing import Any

# A fenced block, which is left alone, or a link's text and its path from the repository's root.
FENCE_OR_LINK = re.compile(r"(?ms)^```.*?^```|\[([^\[\]]+)\]\(\.\./([^)\s]+)\)")


def rewrite(page: str, source_url: str | None) -> str:
    def replace(match: re.Match[str]) -> str:
        text, target = match.groups()
        if target is None:
            return match[0]
        if source_url:
            return f"[{text}]({source_url.rstrip('/')}/{target})"
        path = target.partition("#")[0]
        if text.strip("`") == path:
            return f"`{path}`"
        return f"{text} (`{path}` in the repository)"

    return FENCE_OR_LINK.sub(replace, page)


def rewrite_chapters(items: list[Any], source_url: str | None) -> None:
    for item in items:
        if isinstance(item, dict) and (chapter := item.get("Chapter")):
            chapter["content"] = rewrite(chapter["content"], source_url)
            rewrite_chapters(chapter["sub_items"], source_url)


def main() -> None:
    if sys.argv[1:2] == ["supports"]:
        return
    context, book = json.load(sys.stdin.buffer)
    settings = context["config"]["preprocessor"]["source-links"]
    rewrite_chapters(book["items"], settings.get("source-url"))
    json.dump(book, sys.stdout)


if __name__ == "__main__":
    main()

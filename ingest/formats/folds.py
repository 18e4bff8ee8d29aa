"""Tells a web page's content from its menus, and what opens on a click from what is only hidden."""

from dataclasses import dataclass, field

import regex
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingest.formats.css import PageStyles

_NEVER_TEXT = "script, style, noscript, template, svg, option:not([selected]), .sr-only, .visually-hidden"
_AROUND_CONTENT = (
    "nav, [role=navigation], [role=search], [role=contentinfo], .navbar, .breadcrumb, .breadcrumbs, a.logo, "
    "footer:not(article *, section *, main *, blockquote *), #footer, .site-footer"
)
_POP_UPS = "dialog, [role=dialog], .modal"
_CONTROLS = (
    "button, label[for], a[href^='#'], [role=tab], [onclick], [aria-controls], [data-toggle], "
    "[data-bs-toggle], [data-target], [data-tab]"
)
_POINTERS = ("href", "aria-controls", "data-target", "data-bs-target", "data-tab", "onclick")
_PANEL = regex.compile(
    r"(?i)accordi[ao]n|collaps|panel|\btabs?(?:\b|[-_]|content|pane)|answer|faq|toggle|\bfold|expand"
)
_SAYS_NOTHING = regex.compile(
    r"(?i)\W*(?:(?:read|show|hide|see|view|click)\W*\w* ?\w*"
    r"|more|close|open|print|submit|back|अधिक.*|और .*)?\W*"
)
_MAX_LABEL_CHARS = 200
# Less text than this, links apart, is a label or a message and not worth a warning.
_MIN_TELLING_CHARS = 40
_MIN_CONTENT_IN_MENU_CHARS = 1_000


@dataclass(slots=True)
class Folds:
    """Elements by their `mem_id`."""

    skipped: set[int] = field(default_factory=set)
    # The tab or the button that opens each panel, which is its heading.
    labels: dict[int, LexborNode] = field(default_factory=dict)
    # The text of what is hidden and that nothing opens.
    hidden: list[str] = field(default_factory=list)


def find_folds(tree: LexborHTMLParser, body: LexborNode, styles: PageStyles) -> Folds:
    for node in body.css(_NEVER_TEXT)[::-1]:
        node.decompose()
    folds = Folds()
    unseen = [node for node in body.css("*") if node.mem_id != body.mem_id and styles.hides(node)]
    unseen += body.css(_POP_UPS)
    _find_labels(tree, {node.mem_id for node in unseen}, folds)
    # A tag that was never closed can leave the whole page inside its menu.
    around = [node for node in body.css(_AROUND_CONTENT) if _own_chars(node) < _MIN_CONTENT_IN_MENU_CHARS]
    folds.skipped.update(node.mem_id for node in around)
    closed = [node for node in unseen if node.mem_id not in folds.labels and not _is_panel(node)]
    closed = _outermost(closed, folds.skipped)
    # A page that is mostly hidden is waiting for a script to show it.
    hidden_chars = sum(map(_own_chars, closed))
    if hidden_chars < max(_MIN_CONTENT_IN_MENU_CHARS, _own_chars(body) / 2):
        folds.skipped.update(node.mem_id for node in closed)
        folds.hidden = [node.text(separator=" ") for node in closed if _own_chars(node) >= _MIN_TELLING_CHARS]
    return folds


def _find_labels(tree: LexborHTMLParser, unseen: set[int], folds: Folds) -> None:
    by_id = {node.attributes["id"]: node for node in tree.css("[id]")}
    for control in tree.css(_CONTROLS):
        text = control.text(strip=True)
        named = [
            word
            for name in _POINTERS
            for word in regex.findall(r"[\w-]+", control.attributes.get(name) or "")
        ]
        panel = next((by_id[word] for word in named if word in by_id), None) or _panel_after(control, unseen)
        plain_link = control.tag == "a" and not any(
            "toggle" in name or name == "role" for name in control.attributes
        )
        opens = panel is not None and (panel.mem_id in unseen or not plain_link or _is_panel(panel))
        if panel and opens and len(text) <= _MAX_LABEL_CHARS and not _holds(panel, control):
            if panel.mem_id not in folds.labels:
                folds.labels[panel.mem_id] = control
                folds.skipped.add(control.mem_id)
        elif control.tag == "button" and len(text.split()) < 4:
            folds.skipped.add(control.mem_id)


def label_text(control: LexborNode) -> str:
    return "" if _SAYS_NOTHING.fullmatch(text := control.text(separator=" ").strip()) else text


def _panel_after(control: LexborNode, unseen: set[int]) -> LexborNode | None:
    """The element straight after a control, or after the heading that holds it, if that is folded."""
    alone = control.parent and control.parent.text(strip=True) == control.text(strip=True)
    for start in (control, control.parent if alone else None):
        node = start and start.next
        while node and not node.is_element_node:
            node = node.next
        if node and (node.mem_id in unseen or (control.tag == "button" and _is_panel(node))):
            return node
    return None


def _is_panel(node: LexborNode) -> bool:
    owners = [node, *([node.parent] if node.parent else [])]
    names = " ".join(owner.attributes.get(name) or "" for owner in owners for name in ("class", "id", "role"))
    inline = node.tag in ("span", "i", "a", "img", "input")
    return node.attributes.get("hidden") == "until-found" or (bool(_PANEL.search(names)) and not inline)


def _holds(outer: LexborNode, inner: LexborNode | None) -> bool:
    while inner and inner.mem_id != outer.mem_id:
        inner = inner.parent
    return inner is not None


def _outermost(nodes: list[LexborNode], skipped: set[int]) -> list[LexborNode]:
    marked = skipped | {node.mem_id for node in nodes}

    def is_inside(node: LexborNode | None) -> bool:
        while node and node.mem_id not in marked:
            node = node.parent
        return node is not None

    outer = {node.mem_id: node for node in nodes if not is_inside(node.parent) and node.mem_id not in skipped}
    return list(outer.values())


def _own_chars(node: LexborNode) -> int:
    """The length of an element's text, without its links."""
    return len(node.text(strip=True)) - sum(len(link.text(strip=True)) for link in node.css("a"))

"""HTML, and Markdown by way of HTML."""

from collections.abc import Iterator
from dataclasses import replace

import regex
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingest.blocks import Block, Heading, Paragraph
from ingest.errors import OverLimitError
from ingest.formats.collector import BlockCollector, check_size, grid_cell
from ingest.formats.numbering import BULLET, numeral
from ingest.formats.text import TextRun, decode, words_of_runs
from ingest.page import Word
from ingest.tables.grid_rows import GridCell, GridRow

_NOT_CONTENT = (
    "script, style, noscript, template, nav, select, button, textarea, svg, iframe, object, dialog, "
    "del, s, strike, "
    "body > footer, [hidden], [aria-hidden=true], [role=navigation], [role=search], [role=contentinfo], "
    ".sr-only, .visually-hidden, .navbar, .breadcrumb"
)
_HIDING = regex.compile(
    r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|(?<![-\w])(?:font-size|opacity)\s*:\s*0(?:p[xt]|r?em|%)?\s*(?:[;!]|$)"
    r"|(?:left|text-indent)\s*:\s*-\d{4}"
)
_SIMPLE_SELECTOR = regex.compile(r"[a-z]*[.#][a-zA-Z][\w-]*")
_BREAKS = frozenset(
    regex.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section "
        "summary table td th tr ul",
    )
)
_BOLD = {"b", "strong", "th", "thead", "h1", "h2", "h3", "h4", "h5", "h6"}
_BOLD_STYLE = regex.compile(r"(?i)font-weight\s*:\s*(?:bold|[6-9]00)")
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_FRONT_MATTER = regex.compile(r"---\r?\n\w+:.{0,4000}?\n---\r?\n", regex.DOTALL)
# The widest span that browsers honour.
MAX_COLUMN_SPAN = 1_000
MAX_UNCLOSED_TAGS = 5_000
_CONTAINER = regex.compile(r"(?i)<(/?)(?:div|section|blockquote|ul|ol|table)\b")
_TOO_DEEP = "The page's tags are nested too deeply to read. Print it to PDF."


def read_markdown(data: bytes) -> list[Block]:
    text = decode(data)
    front = _FRONT_MATTER.match(text)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return _read(markdown.render(text[front.end() :] if front else text))


def read_html(data: bytes) -> list[Block]:
    return _read(decode(data))


def _read(html: str) -> list[Block]:
    # The parser's time grows with the square of the depth.
    if sum(-1 if closes else 1 for closes in _CONTAINER.findall(html)) > MAX_UNCLOSED_TAGS:
        raise OverLimitError(_TOO_DEEP)
    tree = LexborHTMLParser(html)
    if tree.body is None:
        return []
    hidden = [node for node in tree.css("[style]") if _HIDING.search(node.attributes["style"] or "")]
    hidden += tree.css(", ".join([_NOT_CONTENT, *_hiding_selectors(tree)]))
    collector = BlockCollector()
    # A page that is hidden whole is waiting for a script to show it.
    walker = _Walker(collector, {node.mem_id for node in hidden} - {tree.body.mem_id})
    try:
        walker.walk(tree.body)
    except RecursionError as error:
        raise OverLimitError(_TOO_DEEP) from error
    return collector.blocks


def _hiding_selectors(tree: LexborHTMLParser) -> Iterator[str]:
    """Classes and ids that the page's own style sheet hides, on every medium."""
    for style in tree.css("style:not([media=print])"):
        depth, selectors = 0, ""
        for text, brace in regex.findall(r"([^{}]*+)([{}]|$)", style.text()):
            if brace == "{":
                selectors = text.rpartition("*/")[2]
            elif depth == 1 and _HIDING.search(text):
                yield from filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
            depth += 1 if brace == "{" else -1


def _whole_number(node: LexborNode, attribute: str, default: int) -> int:
    match = regex.match(r"\s*([0-9]{1,9})", node.attributes.get(attribute) or "")
    return int(match[1]) if match else default


class _Walker:
    """Adds a node's text to the flow or, inside a table's cell, gathers it as lines."""

    def __init__(self, collector: BlockCollector | None, hidden: set[int]) -> None:
        self.lines: list[tuple[Word, ...]] = []
        self._collector = collector
        self._hidden = hidden
        self._runs: list[TextRun] = []
        self._label = ""
        self._level = 0

    def walk(self, node: LexborNode, bold: bool = False, raised: bool = False) -> None:
        tag = node.tag or ""
        if tag == "-text":
            self._runs.append((node.text_content or "", bold, raised))
        elif tag == "br":
            self._line_break()
        elif node.is_element_node and node.mem_id not in self._hidden:
            if tag in _BREAKS:
                self._end_paragraph(tag)
            bold = bold or tag in _BOLD or bool(_BOLD_STYLE.search(node.attributes.get("style") or ""))
            if tag == "table" and self._collector and _holds_data(node):
                self._add_table(node, self._collector)
                return
            outer = self._level
            self._level = int(tag[1]) if regex.fullmatch(r"h[1-6]", tag) else outer
            for child, label in self._labelled(node):
                self._label = label or self._label
                self.walk(child, bold, raised or tag == "sup")
            if tag in _BREAKS:
                self._end_paragraph(tag)
            self._level = outer

    def _labelled(self, node: LexborNode) -> Iterator[tuple[LexborNode, str]]:
        number = _whole_number(node, "start", 1)
        style = _LIST_STYLES.get(node.attributes.get("type") or "", "decimal")
        for child in node.iter(include_text=True):
            if child.tag != "li" or child.mem_id in self._hidden:
                yield child, ""
            elif not _only_a_link(child):
                number = _whole_number(child, "value", number)
                yield child, f"{numeral(number, style)}." if node.tag == "ol" else BULLET
                number, self._label = number + 1, ""

    def _line_break(self) -> None:
        so_far = next((text.strip() for text, _, _ in reversed(self._runs) if text.strip()), "")
        if self._collector and (self._level or so_far[-1:].islower() or so_far[-1:] == ","):
            self._runs.append((" ", False, False))
        else:
            self._end_paragraph("br")

    def _end_paragraph(self, tag: str) -> None:
        # A table inside a cell is read a row to a line.
        if not self._collector and tag in {"td", "th"}:
            self._runs.append((" ", False, False))
            return
        words = words_of_runs(self._runs)
        self._runs = []
        if not words:
            return
        if self._label:
            words, self._label = (Word(self._label, bold=words[0].bold), *words), ""
        if self._collector:
            self._collector.add(Heading(words, self._level) if self._level else Paragraph(words))
        else:
            self.lines.append(words)

    def _add_table(self, table: LexborNode, collector: BlockCollector) -> None:
        for caption in _children(table, "caption"):
            self.walk(caption)
        rows = [
            row for row in _rows(table) if self._hidden.isdisjoint({row.mem_id, (row.parent or row).mem_id})
        ]
        name = collector.next_table()
        grid_rows = []
        # Cells that reach down from the rows above: by first column, the cell, its span and its last row.
        hanging: dict[int, tuple[GridCell, int, int]] = {}
        count = 0
        for number, row in enumerate(rows, 1):
            hanging = {column: held for column, held in hanging.items() if held[2] >= number}
            column = 0
            for node in _children(row, "td", "th"):
                while column in hanging:
                    column += hanging[column][1]
                if node.mem_id not in self._hidden:
                    span = min(max(_whole_number(node, "colspan", 1), 1), MAX_COLUMN_SPAN)
                    last = number + (_whole_number(node, "rowspan", 1) or len(rows)) - 1
                    hanging[column] = (grid_cell(column, span, self._cell_lines(node, row)), span, last)
            count += len(hanging)
            check_size(number, count)
            grid_rows.append(
                GridRow(tuple(hanging[c][0] for c in sorted(hanging)), place=f"{name}, row {number}")
            )
        headed = bool(rows) and (_in_head(rows[0]) or not _children(rows[0], "td"))
        collector.add_table(grid_rows, headed)

    def _cell_lines(self, node: LexborNode, row: LexborNode) -> list[tuple[Word, ...]]:
        walker = _Walker(None, self._hidden)
        walker.walk(node)
        walker._end_paragraph("tr")
        if not _in_head(row):
            return walker.lines
        return [tuple(replace(word, bold=True) for word in line) for line in walker.lines]


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _rows(table: LexborNode) -> list[LexborNode]:
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in _children(table, tag)]
    return [row for group in groups for row in _children(group, "tr")]


def _in_head(row: LexborNode) -> bool:
    return row.parent is not None and row.parent.tag == "thead"


def _holds_data(table: LexborNode) -> bool:
    """Whether a table holds data. Older sites lay out whole pages in tables."""
    rows = _rows(table)
    if any(_children(row, "th") for row in rows[:2]):
        return True
    wide = sum(len(_children(row, "td")) > 1 for row in rows)
    laid_out = (
        table.css_first("td h1, td h2, td table table") or table.attributes.get("role") == "presentation"
    )
    return wide > 0 and not laid_out and (wide > 2 or len(table.css("table")) <= 1)


def _only_a_link(item: LexborNode) -> bool:
    """Whether a list item is only a short link, as in a menu or a list of contents."""
    links = _children(item, "a")
    text = item.text(strip=True)
    return len(links) == 1 and text == links[0].text(strip=True) and len(text.split()) <= 4

"""HTML, and Markdown by way of HTML."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import regex
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingest.blocks import FileContent
from ingest.errors import OverLimitError
from ingest.formats.collector import BlockCollector, SpannedCell, Words
from ingest.formats.css import PageStyles
from ingest.formats.decoding import decode
from ingest.formats.folds import Folds, find_folds, label_text
from ingest.formats.nesting import nests_deeper_than
from ingest.formats.numbering import BULLET, LIST_STYLES, numeral
from ingest.formats.runs import TextRun
from ingest.formats.text import add_typed_lines
from ingest.formats.web_layout import (
    box_rows,
    card_heading,
    children,
    holds_data,
    in_reading_order,
    is_headed,
    is_labelled_figure,
    row_cells,
    table_rows,
)
from ingest.structure.headings import UNRANKED

_BREAKS = frozenset(
    regex.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section "
        "summary table td th tr ul",
    )
)
_EMBEDDED = ("img", "iframe", "object", "embed")
_SPACES = regex.compile(r"[ \t\r\n]+")
# In pixels. A narrower picture is an emblem or an icon.
_MIN_PICTURE_WIDTH = 300
_MAX_MENU_WORDS = 4
_FRONT_MATTER = regex.compile(r"---\r?\n\w+:.{0,4000}?\n---\r?\n", regex.DOTALL)
# The widest span that browsers honour.
MAX_COLUMN_SPAN = 1_000
MAX_DEPTH = 5_000
_TOO_DEEP = "The page's tags are nested too deeply to read. Print it to PDF."


def read_markdown(data: bytes) -> FileContent:
    text = decode(data)
    front = _FRONT_MATTER.match(text)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return _read(markdown.render(text[front.end() :] if front else text))


def read_html(data: bytes) -> FileContent:
    return _read(decode(data))


def _read(html: str) -> FileContent:
    collector = BlockCollector()
    return collector.finish(title=add_html(collector, html))


def add_html(collector: BlockCollector, html: str) -> str:
    """Adds what a reader of the page can see or unfold. Returns the title of its window."""
    if nests_deeper_than(html, MAX_DEPTH):
        raise OverLimitError(_TOO_DEEP)
    tree = LexborHTMLParser(html)
    titles = tree.css("title")
    title = titles[0].text() if titles else ""
    if tree.body is not None:
        styles = PageStyles(tree)
        folds = find_folds(tree, tree.body, styles)
        folds.skipped.update(node.mem_id for node in titles)
        for text in folds.hidden:
            collector.warn("hidden", text)
        try:
            _Walker(collector, styles, folds).walk(tree.body, TextRun(""))
        except RecursionError as error:
            raise OverLimitError(_TOO_DEEP) from error
    return title


def _whole_number(node: LexborNode, attribute: str, default: int) -> int:
    match = regex.match(r"\s*([0-9]{1,9})", node.attributes.get(attribute) or "")
    return int(match[1]) if match else default


class _Walker:
    """Adds a node's text to the flow or, inside a table's cell, gathers it as lines."""

    def __init__(
        self, collector: BlockCollector, styles: PageStyles, folds: Folds, in_cell: bool = False
    ) -> None:
        self._collector, self._styles, self._folds, self._in_cell = collector, styles, folds, in_cell
        self._lines: list[Words] = []
        self._runs: list[TextRun] = []
        self._label = ""
        # How many lines of a cell stand above each rule in it.
        self._rules: list[int] = []
        self._in_short_link = self._on_one_line = False
        # Whether the paragraph so far has more than short links, as a menu or "Read more" has not.
        self._says_something = False
        # The level of the heading being read, of the last one, and of the panel that holds them.
        self._level = self._last_level = self._panel_level = 0

    def walk(self, node: LexborNode, look: TextRun) -> None:
        if node.tag == "-text":
            text = _SPACES.sub(" ", node.text_content or "")
            self._runs.append(look._replace(text=text))
            self._says_something |= any(map(str.isdigit if self._in_short_link else str.isalnum, text))
        elif node.tag == "br":
            self._line_break()
        elif node.is_element_node and node.mem_id not in self._folds.skipped:
            look = self._styles.look_of(node, look)
            label = self._folds.labels.get(node.mem_id) or next(iter(children(node, "summary")), None)
            label = label or card_heading(node)
            if label and label_text(label):
                self._walk_panel(node, label, look)
            else:
                self._walk_element(node, look)

    def _walk_panel(self, node: LexborNode, label: LexborNode, look: TextRun) -> None:
        """Puts a tab's or a button's text over what it opens, so that no panel is read under another's."""
        self._end_paragraph("div")
        outer = self._level, self._last_level, self._panel_level
        self._folds.skipped.add(label.mem_id)
        self._level = self._panel_level = min(max(self._last_level, self._panel_level, 1) + 1, UNRANKED - 2)
        self._runs = [self._styles.look_of(label, look)._replace(text=_SPACES.sub(" ", label_text(label)))]
        self._end_paragraph("div")
        self._level = 0
        self._walk_element(node, look)
        self._end_paragraph("div")
        self._level, self._last_level, self._panel_level = outer

    def _walk_element(self, node: LexborNode, look: TextRun) -> None:
        tag, outer = node.tag or "", (self._level, self._in_short_link, self._on_one_line)
        if tag in _BREAKS:
            self._end_paragraph(tag)
        if regex.fullmatch(r"h[1-6]", tag):
            self._level = self._last_level = min(int(tag[1]) + self._panel_level, UNRANKED - 1)
        self._in_short_link |= tag == "a" and "href" in node.attributes and _is_short(node)
        self._on_one_line |= is_labelled_figure(node)
        self._walk_content(node, look)
        _, self._in_short_link, self._on_one_line = outer
        if tag in _BREAKS:
            self._end_paragraph(tag)
        self._level = outer[0]

    def _walk_content(self, node: LexborNode, look: TextRun) -> None:
        tag = node.tag
        if tag == "hr":
            self._rules.append(len(self._lines))
        elif tag == "table" and not self._in_cell and holds_data(node):
            for caption in children(node, "caption"):
                self.walk(caption, look)
            self._add_table(table_rows(node), look)
        elif not self._in_cell and (rows := box_rows(node)):
            self._add_table(rows, look)
            self._folds.skipped.add((rows[-1].parent or node).mem_id)
        elif tag == "pre" and not self._in_cell and not look.struck and not any(node.iter()):
            add_typed_lines(self._collector, node.text())
        elif tag in _EMBEDDED:
            self._add_embedded(node)
        elif tag in ("input", "mfrac", "msup"):
            self._runs += _drawn_runs(node, look)
            self._says_something = True
        else:
            for child, label in self._labelled(node):
                self._label = label or self._label
                self.walk(child, look)

    def _add_embedded(self, node: LexborNode) -> None:
        source = node.attributes.get("src") or node.attributes.get("data") or ""
        if source.startswith("data:image"):
            self._end_paragraph("img")
            with suppress(ValueError):
                self._collector.add_picture(b64decode(source.partition(",")[2]))
        elif node.tag != "img" and source:
            self._collector.warn("attachment", source.rpartition("/")[2])
        elif _whole_number(node, "width", 0) >= _MIN_PICTURE_WIDTH:
            self._collector.warn("picture", source.rpartition("/")[2])

    def _labelled(self, node: LexborNode) -> Iterator[tuple[LexborNode, str]]:
        number = _whole_number(node, "start", 1)
        style = LIST_STYLES.get(node.attributes.get("type") or "", "decimal")
        for child in in_reading_order(node):
            if child.tag != "li" or child.mem_id in self._folds.skipped:
                yield child, ""
            elif not _only_a_link(child):
                number = _whole_number(child, "value", number)
                yield child, f"{numeral(number, style)}." if node.tag == "ol" else BULLET
                number, self._label = number + 1, ""

    def _line_break(self) -> None:
        so_far = next((run.text.strip() for run in reversed(self._runs) if run.text.strip()), "")
        if not self._in_cell and (self._level or so_far[-1:].islower() or so_far[-1:] == ","):
            self._runs.append(TextRun(" "))
        else:
            self._end_paragraph("br")

    def _end_paragraph(self, tag: str) -> None:
        # A table inside a cell is read a row to a line.
        if self._on_one_line or (self._in_cell and tag in {"td", "th"}):
            self._runs.append(TextRun(" "))
            return
        runs, self._runs = self._runs, []
        said, self._says_something = self._says_something, False
        printed = [run for run in runs if run.text.strip()]
        if not (printed and (said or self._level or self._in_cell)):
            return
        if self._label:
            struck = all(run.struck for run in printed)
            runs, self._label = [TextRun(self._label + " ", printed[0].bold, struck=struck), *runs], ""
        if self._in_cell:
            self._lines.append(self._collector.words(runs))
        else:
            self._collector.add_text(runs, self._level)

    def _add_table(self, rows: list[LexborNode], look: TextRun) -> None:
        skipped = self._folds.skipped
        rows = [row for row in rows if skipped.isdisjoint({row.mem_id, (row.parent or row).mem_id})]
        ruled = [
            [self._cell(node, row, look, len(rows)) for node in row_cells(row) if node.mem_id not in skipped]
            for row in rows
        ]
        # More rows would put the cells that span rows out of step.
        spanned = any(cell.rows > 1 for row in ruled for cell, _ in row)
        parted = ([[cell for cell, _ in row]] if spanned else _parted_by_rules(row) for row in ruled)
        self._collector.add_spanned_table([row for part in parted for row in part], is_headed(rows))

    def _cell(
        self, node: LexborNode, row: LexborNode, look: TextRun, height: int
    ) -> tuple[SpannedCell, list[int]]:
        walker = _Walker(self._collector, self._styles, self._folds, in_cell=True)
        walker.walk(node, self._styles.look_of(row, self._styles.look_of(row.parent or row, look)))
        walker._end_paragraph("tr")
        span = min(max(_whole_number(node, "colspan", 1), 1), MAX_COLUMN_SPAN)
        return SpannedCell(walker._lines, span, _whole_number(node, "rowspan", 1) or height), walker._rules


def _drawn_runs(node: LexborNode, look: TextRun) -> list[TextRun]:
    """What a browser draws for a form's field, a fraction or a power."""
    if node.tag == "input":
        kind = (node.attributes.get("type") or "text").lower()
        tick = "☑" if "checked" in node.attributes else "☐"
        value = node.attributes.get("value") or "" if kind in ("text", "number", "date") else ""
        return [look._replace(text=f" {tick if kind in ('checkbox', 'radio') else value} ")]
    first, *rest = [part.text(strip=True) for part in node.iter()] or [""]
    if node.tag == "mfrac":
        return [look._replace(text=f" {'/'.join([first, *rest])} ")]
    return [look._replace(text=first), look._replace(text="".join(rest), raised=True)]


def _only_a_link(item: LexborNode) -> bool:
    """Whether a list item is only a short link, as in a menu or a list of contents."""
    links = children(item, "a")
    return len(links) == 1 and item.text(strip=True) == links[0].text(strip=True) and _is_short(links[0])


def _is_short(link: LexborNode) -> bool:
    return len(link.text(strip=True).split()) <= _MAX_MENU_WORDS


def _parted_by_rules(cells: list[tuple[SpannedCell, list[int]]]) -> list[list[SpannedCell]]:
    """A row as several, where two or more of its cells are ruled into as many parts.

    Each cell comes with the number of its lines above each rule.
    """
    counts = [len(rules) for _, rules in cells if rules]
    if len(counts) < 2 or len(set(counts)) > 1:
        return [[cell for cell, _ in cells]]
    parts = [
        [cell._replace(lines=cell.lines[start:end]) for start, end in pairwise([0, *rules, None])]
        if rules
        else [cell] * (counts[0] + 1)
        for cell, rules in cells
    ]
    return list(map(list, zip(*parts, strict=True)))

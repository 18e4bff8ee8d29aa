"""Runs a page's content stream, keeping the glyphs, rules and covers that it paints.

pdfminer's interpreter knows nothing of clipping, transparency or /ActualText.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from pdfminer.pdftypes import PDFStream, dict_value, resolve1, stream_value

from ingest.errors import OverLimitError
from ingest.limits import MAX_PAGE_STEPS
from ingest.page import Box
from ingest.pdf.actual_text import respelled
from ingest.pdf.drawing import Cover, Drawing
from ingest.pdf.fonts import Fonts
from ingest.pdf.geometry import IDENTITY, Matrix, compose, overlap, transformed
from ingest.pdf.objects import appearances, box_of, matrix_of, name_of
from ingest.pdf.opening import PdfPage
from ingest.pdf.operators import operations
from ingest.pdf.paths import Path, is_rule
from ingest.pdf.text_state import GraphicsState, grey_of, show

# Real pages nest forms three or four deep.
_MAX_FORM_DEPTH = 30
_SETTINGS = {
    b"w": "line_width",
    b"Tc": "letter_spacing",
    b"Tw": "word_spacing",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "mode",
}
_FILLING = frozenset(b"f F f* B B* b b*".split())
_STROKING = frozenset(b"S s B B* b b*".split())
_PAINTING = _FILLING | _STROKING | {b"n"}


@dataclass(frozen=True, slots=True)
class _Marked:
    glyphs_before: int
    actual_text: bytes | None
    watermark: bool


def draw(pdf_page: PdfPage, fonts: Fonts) -> Drawing:
    """What a page paints, with its stamps, typed notes and filled fields."""
    interpreter = _Interpreter(pdf_page, fonts)
    interpreter.run(pdf_page.content())
    for form, matrix in appearances(pdf_page.objects):
        interpreter.state = GraphicsState(compose(matrix, pdf_page.to_view), pdf_page.view)
        interpreter.run_form(form)
    return interpreter.drawing


class _Interpreter:
    def __init__(self, pdf_page: PdfPage, fonts: Fonts) -> None:
        self.drawing = Drawing()
        self.number = pdf_page.number
        self.fonts = fonts
        self.resources = dict_value(pdf_page.objects.resources)
        self.state = GraphicsState(pdf_page.to_view, pdf_page.view)
        self.saved: list[GraphicsState] = []
        self.forms: list[PDFStream] = []
        self.marked: list[_Marked] = []
        self.path = Path()
        self.clipping = False
        self.line_start = self.pen = IDENTITY
        self.steps = 0
        self.spelled = False

    def run(self, content: bytes) -> None:
        self.spelled = self.spelled or b"/ActualText" in content
        for operator, operands in operations(content):
            self.steps += 1
            if self.steps + len(self.drawing.glyphs) > MAX_PAGE_STEPS:
                raise OverLimitError(f"Page {self.number} has over {MAX_PAGE_STEPS:,} things drawn on it.")
            try:
                if handler := self.HANDLERS.get(operator):
                    handler(self, *operands)
                elif operator in _PAINTING:
                    self.paint(operator)
                elif operator in _SETTINGS:
                    setattr(self.state, _SETTINGS[operator], float(operands[0]))
            except (TypeError, ValueError, IndexError):
                continue  # Viewers skip an operator whose operands are of the wrong kind or number.

    def run_form(self, form: PDFStream) -> None:
        if form in self.forms or len(self.forms) >= _MAX_FORM_DEPTH:
            return
        outer = self.state, self.saved, self.resources
        self.state, self.saved = self.state.copy(), []
        self.resources = dict_value(form.get("Resources", {})) or self.resources
        # What a form paints at full strength is still as faint as the form itself.
        self.state.plain_clip = self.state.opaque
        self.state.matrix = compose(matrix_of(form.get("Matrix")), self.state.matrix)
        if bounds := box_of(form.get("BBox")):
            self.state.clip = overlap(self.state.clip, transformed(bounds, self.state.matrix))
        self.forms.append(form)
        try:
            self.run(form.get_data())
        finally:
            self.forms.pop()
            self.state, self.saved, self.resources = outer

    def resource(self, kind: str, name: str) -> Any:
        return dict_value(self.resources.get(kind, {})).get(name)

    def restore(self) -> None:
        self.state = self.saved.pop()

    def transform(self, *matrix: float) -> None:
        self.state.matrix = compose(_matrix(*matrix), self.state.matrix)

    def set_parameters(self, name: str) -> None:
        parameters, state = dict_value(self.resource("ExtGState", name)), self.state
        state.fill_alpha = float(resolve1(parameters.get("ca", state.fill_alpha)))
        state.stroke_alpha = float(resolve1(parameters.get("CA", state.stroke_alpha)))
        if "BM" in parameters:
            state.blended = name_of(parameters["BM"]) not in ("Normal", "Compatible")
        if "SMask" in parameters:
            state.masked = name_of(parameters["SMask"]) != "None"

    def set_fill(self, *colour: float | str) -> None:
        self.state.patterned, self.state.fill_grey = isinstance(colour[-1], str), grey_of(colour)

    def set_stroke(self, *colour: float | str) -> None:
        self.state.stroke_grey = grey_of(colour)

    def clip(self) -> None:
        self.clipping = True

    def paint(self, operator: bytes) -> None:
        path, state, clipping = self.path, self.state, self.clipping
        self.path, self.clipping = Path(), False
        if not path.parts:
            return
        if operator in (b"s", b"b", b"b*"):
            path.close()
        if operator in _FILLING and state.fills:
            self.add_rules(state.fill_grey, *path.filled_rules())
            if state.opaque and not state.patterned and path.is_rectangle():
                self.add_cover(path.box())
        if operator in _STROKING and state.strokes:
            width = state.line_width * math.hypot(*state.matrix[:2])
            self.add_rules(state.stroke_grey, *path.stroked_rules(width))
        if clipping:
            state.clip = overlap(state.clip, path.box())
            state.plain_clip = state.plain_clip and path.is_rectangle()

    def add_rules(self, grey: float | None, *rules: Box) -> None:
        shown = (overlap(rule, self.state.clip) for rule in rules)
        self.drawing.rules |= {rule: grey for rule in shown if rule.width >= 0 and rule.height >= 0}

    def add_cover(self, box: Box) -> None:
        box = overlap(box, self.state.clip)
        if self.drawing.glyphs and box.width > 0 and box.height > 0 and not is_rule(box):
            self.drawing.covers.append(Cover(box, len(self.drawing.glyphs)))

    def place(self, name: str) -> None:
        placed = stream_value(self.resource("XObject", name))
        if name_of(placed.get("Subtype")) == "Form":
            self.run_form(placed)
            return
        box = transformed(Box(0, 0, 1, 1), self.state.matrix)
        if is_rule(box):
            # Word draws dotted and dashed borders as pictures.
            self.add_rules(None, box)
        elif self.state.opaque and not any(placed.get(key) for key in ("SMask", "Mask", "ImageMask")):
            self.add_cover(box)

    def set_font(self, name: str, size: float) -> None:
        self.state.size = float(size)
        self.state.font = self.fonts.get(self.resource("Font", name), self.spelled)

    def set_stretch(self, percent: float) -> None:
        self.state.stretch = percent / 100

    def set_pen(self, *matrix: float) -> None:
        self.line_start = self.pen = _matrix(*matrix)

    def move_pen(self, x: float, y: float) -> None:
        self.line_start = self.pen = compose((1, 0, 0, 1, float(x), float(y)), self.line_start)

    def move_and_lead(self, x: float, y: float) -> None:
        self.state.leading = -y
        self.move_pen(x, y)

    def show(self, items: list[Any]) -> None:
        watermark = bool(self.marked) and self.marked[-1].watermark
        glyphs, self.pen = show(self.state, self.pen, items, watermark)
        self.drawing.glyphs += glyphs

    def show_below(self, *operands: Any) -> None:
        if len(operands) == 3:
            self.state.word_spacing, self.state.letter_spacing = float(operands[0]), float(operands[1])
        self.move_pen(0, -self.state.leading)
        self.show([operands[-1]])

    def begin_marked(self, _tag: str, properties: str | list[Any] = "") -> None:
        if isinstance(properties, str):
            found = dict_value(self.resource("Properties", properties) or {})
        else:
            found = dict(zip(properties[::2], properties[1::2], strict=False))
        actual = resolve1(found.get("ActualText"))
        self.marked.append(
            _Marked(
                len(self.drawing.glyphs),
                actual if isinstance(actual, bytes) else None,
                name_of(found.get("Subtype")) == "Watermark" or any(m.watermark for m in self.marked[-1:]),
            )
        )

    def end_marked(self) -> None:
        marked, glyphs = self.marked.pop(), self.drawing.glyphs
        if marked.actual_text is not None:
            glyphs[marked.glyphs_before :] = respelled(glyphs[marked.glyphs_before :], marked.actual_text)

    HANDLERS: ClassVar[dict[bytes, Callable[..., None]]] = {
        b"q": lambda self: self.saved.append(self.state.copy()),
        b"Q": restore,
        b"cm": transform,
        b"gs": set_parameters,
        b"g": lambda self, grey: self.set_fill(grey, grey, grey),
        b"G": lambda self, grey: self.set_stroke(grey, grey, grey),
        **dict.fromkeys((b"rg", b"k", b"sc", b"scn"), set_fill),
        **dict.fromkeys((b"RG", b"K", b"SC", b"SCN"), set_stroke),
        b"m": lambda self, x, y: self.path.move(self.state.matrix, x, y),
        b"l": lambda self, x, y: self.path.line(self.state.matrix, x, y),
        **dict.fromkeys(
            (b"c", b"v", b"y"), lambda self, *points: self.path.curve(self.state.matrix, *points)
        ),
        b"re": lambda self, *rectangle: self.path.rectangle(self.state.matrix, *rectangle),
        b"h": lambda self: self.path.close(),
        b"W": clip,
        b"W*": clip,
        b"Do": place,
        b"BT": lambda self: self.set_pen(*IDENTITY),
        b"Tf": set_font,
        b"Tz": set_stretch,
        b"Tm": set_pen,
        b"Td": move_pen,
        b"TD": move_and_lead,
        b"T*": lambda self: self.move_pen(0, -self.state.leading),
        b"TJ": show,
        b"Tj": lambda self, string: self.show([string]),
        b"'": show_below,
        b'"': show_below,
        b"BMC": begin_marked,
        b"BDC": begin_marked,
        b"EMC": end_marked,
    }


def _matrix(*operands: float) -> Matrix:
    a, b, c, d, e, f = map(float, operands)
    return a, b, c, d, e, f

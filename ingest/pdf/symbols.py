"""The characters that symbol fonts, rupee fonts and ligatures stand for."""

import re
import unicodedata

from ingest.devanagari.script import UNKNOWN

_BULLET = "•"
# Word gives the glyphs of a symbol font as U+F000 plus their code.
_PRIVATE_PAGE = 0xF0
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~", 0x61)),
    **dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2)),
    **dict(enumerate("®©™∏√·", 0xD2)),
    0xDE: "⇒",
    0xE5: "∑",
}
# The rest of a picture font is used for bullets. Ticks and crosses are a table's yes and no.
_WINGDINGS = {0x20: " ", 0xE0: "→", 0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_PICTURE_FONT = re.compile("dings|dingbats|opensymbol", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"(?:^|\+)symbol(?:MT)?\b", re.IGNORECASE)
_RUPEE_FONT = re.compile("rupee|rupi", re.IGNORECASE)
_TIDY = {ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)}
# A soft hyphen that is drawn is a hyphen.
_TIDY |= {0xAD: "-", 0x200B: "", 0xFEFF: ""}


def symbol_text(text: str, font_name: str, code: int | None) -> str:
    """What a font's map means by the text. The code is given when the font has no map but its encoding."""
    if text.isspace():
        return " "
    private = len(text) == 1 and ord(text) >> 8 == _PRIVATE_PAGE
    if private:
        code = ord(text) & 0xFF
    if _PICTURE_FONT.search(font_name):
        if code is not None or text <= "ÿ" or _is_unprintable(text):
            return _WINGDINGS.get(code or ord(text[:1] or _BULLET), _BULLET)
    elif _SYMBOL_FONT.search(font_name) and code is not None:
        return _SYMBOL.get(code, _BULLET)
    elif text == "`" and _RUPEE_FONT.search(font_name):
        return "₹"
    elif private and code in (0x20, 0xA7, 0xB7):
        return " " if code == 0x20 else _BULLET
    return UNKNOWN if _is_unprintable(text) else text.translate(_TIDY)


def _is_unprintable(text: str) -> bool:
    return not text or any(c == UNKNOWN or unicodedata.category(c) in ("Cc", "Co", "Cn", "Cs") for c in text)

import pytest

from eval.speed.reading import NoRecoverablePagesError, compare
from tests.pdfs import text_pdf, word_pdf


@pytest.mark.slow
def test_only_pages_read_from_glyphs_are_timed(tmp_path):
    contents = [text_pdf([["An English page."]]), *[word_pdf(["शेतीसाठी नवी योजना"])] * 2]
    files = [tmp_path / f"{number}.pdf" for number in range(3)]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content)
    speed = compare(files, max_pages=1)
    assert (speed.files, speed.pages) == (1, 1)
    assert speed.times_faster == speed.tesseract / speed.ours
    with pytest.raises(NoRecoverablePagesError):
        compare(files[:1], max_pages=5)

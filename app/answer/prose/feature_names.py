"""The features that a calibration may weigh."""

from index.errors import InvalidRequestError
from index.search.calibration import FILE_NAME, Calibration

# Those of every candidate that need no model.
WORD_FEATURES = (
    "covered", "covered_by_title", "covered_by_heading", "covered_by_text", "covered_by_sentence",
    "left_over", "words_missing", "evidence", "together", "title_unasked", "heading_unasked",
    "term_missing", "word_missing", "name_missing", "number_missing", "figure_missing", "figure_elsewhere",
    "untranslated", "scheme_in_title", "year_in_title", "other_scheme", "seasonal", "lapsed",
    "lender_unasked", "defines", "same_script", "covered_by_cells", "cell_asked", "total", "age", "depth",
    "annex", "aside", "lead_in", "proviso_alone", "length", "row", "heading", "preamble", "footnote",
    "bm25", "fused", "document_fused",
)  # fmt: skip
CANDIDATE_FEATURES = (*WORD_FEATURES, "cosine", "reranker", "reader")
# The ranking's weight of this name is the score of "no passage answers".
NO_PASSAGE = "no_passage"
# The leader's features that its chance of being right is fitted on.
DECIDING = (
    "constant", "score", "alone", "support", "outdone", "reranker_lead", "reader", "covered_by_text",
    "name_missing", "figure_elsewhere", "lapsed", "aside", "preamble", "heading", "depth", "document_fused",
    "asked_in_english",
)  # fmt: skip


def check_features(calibration: Calibration) -> None:
    """Raises if it weighs a feature that Sandarbh does not work out."""
    unknown = {
        *calibration.shortlist.keys() - set(WORD_FEATURES),
        *calibration.ranking.keys() - {*CANDIDATE_FEATURES, NO_PASSAGE},
        *calibration.decision.keys() - set(DECIDING),
    }
    if unknown:
        raise InvalidRequestError(
            f"{FILE_NAME} weighs '{min(unknown)}', which is not a feature. Remove it, or calibrate again."
        )

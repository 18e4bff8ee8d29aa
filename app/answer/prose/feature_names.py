"""The features that a calibration may weigh. Each earns its place on libraries left out of the fit."""

from index.search.calibration import Calibration

_OF_ANY_CANDIDATE = (
    "title_unasked", "heading_unasked", "term_missing", "name_missing", "figure_missing", "lapsed",
    "aside", "heading", "bm25", "fused", "number_missing",
)  # fmt: skip
# Before the reranker has judged, the share of the question's words stands in for it.
SHORTLISTING = (
    *_OF_ANY_CANDIDATE,
    "covered_by_heading",
    "covered_by_text",
    "document_fused",
    "rival",
    "cosine",
)
RANKING = (*_OF_ANY_CANDIDATE, "reranker", "reader", "said_elsewhere", "label_asked")
# The ranking's weight of this name is the score of "no passage answers".
NO_PASSAGE = "no_passage"
# The leader's features that its chance of being right is fitted on.
DECIDING = (
    "constant", "score", "support", "margin", "reranker", "reader", "concepts", "document_fused",
    "covered_by_heading",
)  # fmt: skip


def unknown_features(calibration: Calibration) -> set[str]:
    """Those that it weighs and Sandarbh does not work out."""
    return {
        *calibration.shortlist.keys() - set(SHORTLISTING),
        *calibration.ranking.keys() - {*RANKING, NO_PASSAGE},
        *calibration.decision.keys() - set(DECIDING),
    }

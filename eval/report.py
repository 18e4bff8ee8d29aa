"""A run of labelled questions as one HTML file, and a calibration as one picture."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from app.learning.calibrating.proposal import Proposal
from eval.answers import AnswersRun, MetricsTable, tables
from eval.comparison import Difference


def write_report(run: AnswersRun, differences: Sequence[Difference], file: Path) -> None:
    page = Environment(loader=PackageLoader("templates", "report"), autoescape=True).get_template(
        "answers.html"
    )
    sections = [(title, table, _bars(table)) for title, table in tables(run.results).items()]
    wrong = [result for result in run.results if result.verdict.answered and not result.verdict.right]
    file.write_text(page.render(run=run, sections=sections, differences=differences, wrong=wrong), "utf-8")


def plot_calibration(proposal: Proposal, file: Path) -> None:
    figure = Figure(figsize=(11, 4), layout="constrained")
    cosines, curve = figure.subplots(1, 2)
    bins = np.linspace(-0.2, 1, 37).tolist()
    cosines.hist(proposal.unrelated_cosines, bins, alpha=0.6, label="unrelated pairs")
    cosines.hist(proposal.matching_cosines, bins, alpha=0.6, label="matching pairs")
    cosines.axvline(proposal.calibration.cosine_cutoff, color="black", label="cut-off")
    cosines.set(xlabel="cosine of question and passage", ylabel="pairs")
    thresholds = [threshold for threshold, _ in proposal.curve]
    for name in proposal.after:
        curve.plot(thresholds, [reached[name].value for _, reached in proposal.curve], label=name)
    curve.axvline(proposal.calibration.threshold, color="black", label="threshold")
    curve.set(xlabel="threshold", ylabel="share, cross-validated", ylim=(0, 1))
    cosines.legend()
    curve.legend()
    figure.savefig(file, dpi=110)


def _bars(table: MetricsTable) -> str:
    """A picture of the table with its intervals, as a data address."""
    figure = Figure(figsize=(9, 3), layout="constrained")
    axes = figure.subplots()
    measures = list(next(iter(table.values())))
    width = 0.8 / len(measures)
    for step, measure in enumerate(measures):
        shares = [
            (position, row[measure]) for position, row in enumerate(table.values()) if row[measure].total
        ]
        values = np.array([share.value for _, share in shares])
        intervals = np.array([share.interval() for _, share in shares]).reshape(-1, 2)
        whiskers = np.abs(intervals.T - values)
        places = [position - 0.4 + width * (step + 0.5) for position, _ in shares]
        axes.bar(places, values, width, yerr=whiskers, label=measure, ecolor="dimgrey")
    axes.set_xticks(range(len(table)), [name.replace("$", r"\$") for name in table])
    axes.set_ylim(0, 1)
    figure.legend(loc="outside right upper")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"

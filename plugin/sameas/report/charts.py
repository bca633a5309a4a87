"""The report's charts, as data URLs. They hold no text of the user's, so they need no font."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from sameas.engine.decision import WORTH_A_LOOK
from sameas.report.contents import Bin

# Middle tones, which show on a light page and on a dark one.
GREY, PALE, GREEN, AMBER, BLUE = "#7b8696", "#a9b2bf", "#23a074", "#dd9a2b", "#4c7fe8"


def histogram(counts: list[int], precision: float) -> str:
    axes = _axes("Confidence of the best candidate", "Source entities, on a log scale")
    width = 1 / len(counts)
    middles = (np.arange(len(counts)) + 0.5) * width
    colours = np.select([middles >= precision, middles >= WORTH_A_LOOK], [GREEN, AMBER], PALE)
    axes.set(xlim=(0, 1), ylim=(0.7, max(10, 2 * max(counts))), yscale="log")
    axes.bar(middles, counts, width * 0.88, color=list(colours))
    axes.axvline(precision, color=GREY, linestyle="--", linewidth=1)
    axes.annotate(
        "links →",
        (precision, 1),
        (2, 2),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        color=GREY,
    )
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return _data_url(axes)


def calibration(bins: list[Bin]) -> str:
    axes = _axes("Confidence", "Share that is right")
    _, confidence, right, low, high = np.array(bins).T
    axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=1)
    axes.errorbar(confidence, right, [right - low, high - right], fmt="o", color=BLUE, capsize=3)
    start = np.floor(confidence.min() * 10) / 10
    axes.set(
        xlim=(min(start, 0.9), 1 + 0.03 * (1 - start)), ylim=(min(start, low.min()) - 0.02, 1.02)
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return _data_url(axes)


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(5.2, 3.1), layout="constrained").subplots()
    axes.set_xlabel(x_label, color=GREY)
    axes.set_ylabel(y_label, color=GREY)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(GREY)
    axes.tick_params(length=0, labelcolor=GREY)
    axes.grid(axis="y", color=GREY, alpha=0.2)
    axes.set_axisbelow(True)
    return axes


def _data_url(axes: Axes) -> str:
    figure = axes.get_figure(root=True)
    assert figure
    with rc_context({"svg.hashsalt": "sameas"}):  # The same input gives the same file.
        figure.savefig(svg := BytesIO(), format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"

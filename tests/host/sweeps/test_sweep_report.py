import base64
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.sweeps import figures
from lexibot.sweeps.charts import charts, label
from support.browser import chromium, open_page  # noqa: F401

MIXED = {"rule": ["exclusive", "aco"], "rho": [0.3, 0.7], "robots": [2, 3, 5], "max_rounds": 8}


def placed(drawn):
    return sorted(c["cell"] for chart in drawn for line in chart.lines.values() for c in line if c)


@pytest.mark.parametrize("most_lines", [1, 4, 100])
def test_every_cell_is_in_one_chart(most_lines):
    shapes = [("aco", rho, None) for rho in (0.1, 0.2, 0.3)]
    shapes += [("incremental", None, delta) for delta in (0.1, 0.2)] + [("other", None, None)]
    axes = ["rule", "rho", "delta", "feedback"]
    points = [(*shape, feedback) for shape in shapes for feedback in ("outcome", "pointing")]
    cells = [dict(zip(axes, p, strict=True), cell=n) for n, p in enumerate(points)]
    drawn = list(charts(cells, axes, most_lines))
    assert [chart.across for chart in drawn] == ["rho", "delta", "feedback"]
    assert placed(drawn) == list(range(12))


def test_the_figures_show_the_cells():
    sweep = lexibot.sweep("lexicon", 30, **MIXED)
    [chart] = charts(sweep.cells, sweep.plan.axes, 8)
    assert list(map(label, chart.lines)) == ["exclusive", "aco, rho 0.3", "aco, rho 0.7"]
    rates = sweep["solved"].reshape(3, 3, 30).mean(axis=2)
    shaded = figures.heat_maps(chart, sweep.cells).axes[0].images[0].get_array()
    assert np.array_equal(shaded, rates)
    success = figures.curves(chart).axes[0]
    assert np.array_equal([line.get_ydata() for line in success.lines], rates)
    assert np.array_equal(
        success.collections[-1].get_segments()[-1][:, 1],
        [sweep.cells[-1]["success_low"], sweep.cells[-1]["success_high"]],
    )


def test_a_large_heat_map_has_scales_in_place_of_numbers():
    cells = [
        {"robots": n, "patience": p, "success_rate": 1.0, "median_solved_at": 10.0 * n}
        for n in range(2, 33)
        for p in (1, 2)
    ]
    [chart] = charts(cells, ["patience", "robots"], 8)
    left, _, _, scale = figures.heat_maps(chart, cells).axes
    assert not left.texts
    assert [tick.get_text() for tick in scale.get_yticklabels()][:3] == ["20", "40", "80"]


@pytest.mark.browser
@pytest.mark.posix
def test_the_page_shows_figures_cells_and_names_as_text(open_page):  # noqa: F811
    text = 'game = "lexicon"  # </pre><script>fail()</script>\n'
    text += 'meanings = ["<b>", "=1+1", "größe", "$x$"]'
    Path("<i>.toml").write_text(text, "utf-8")
    sweep = lexibot.sweep("<i>.toml", 30, **MIXED)
    page = open_page(sweep.folder / "report.html")
    assert page.inner_text("h1") == "lexicon by rule, rho, robots"
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
    drawing = base64.b64decode(page.get_attribute(".curves img", "src").partition(",")[2])
    assert b"aco, rho 0.7" in drawing
    assert page.locator("#cells tbody tr").count() == 9
    assert "<b>,=1+1,größe,$x$" in page.inner_text("#settings")
    assert page.text_content("#file") == text
    assert page.locator("#unfinished, i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.browser
@pytest.mark.parametrize("least", [0, 1])
def test_an_unfinished_sweep_can_be_reported(open_page, least):  # noqa: F811
    def interrupt(done, total):
        if done >= least:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lexibot.sweep("lexicon", 30, progress=interrupt, **MIXED)
    page = open_page(lexibot.report("lexicon.sweep", figures="figures"))
    finished = len(lexibot.load("lexicon.sweep")["seed"])
    assert f"{finished} of 270 runs" in page.inner_text("#unfinished")
    assert Path("figures/heat-map-1.pdf").is_file()

import shutil
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.sweeps import figures
from lexibot.sweeps.charts import charts, families, label
from support.browser import check_readable, chromium, open_page, run_commands  # noqa: F401

MIXED = {"rule": ["exclusive", "aco"], "rho": [0.3, 0.7], "robots": [2, 3, 5], "max_rounds": 8}
SOLVED, MEDIAN, EFFICIENCY = figures.STATISTICS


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


def test_too_many_lines_are_divided_among_the_fewest_charts():
    cells = [{"a": a, "b": b, "c": c} for a in "uvwxyz" for b in "pq" for c in (1, 2)]
    assert [chart.fixed for chart in charts(cells, "abc", 8)] == [(("b", "p"),), (("b", "q"),)]


def test_the_figures_show_the_cells():
    sweep = lexibot.sweep("lexicon", 30, **MIXED)
    [chart] = charts(sweep.cells, sweep.plan.axes, 8)
    assert list(map(label, chart.lines)) == ["exclusive", "aco, rho 0.3", "aco, rho 0.7"]
    for statistic, column in [(EFFICIENCY, "efficiency"), (SOLVED, "solved")]:
        means = pytest.approx(sweep[column].reshape(3, 3, 30).mean(axis=2))
        shaded = figures.heat_map(chart, statistic, sweep.cells).axes[0].images[0].get_array()
        assert shaded.data == means
        success = figures.curves(chart, statistic).axes[0]
        assert np.array([line.get_ydata() for line in success.lines]) == means
    band = success.collections[-1].get_paths()[0].vertices
    assert {y for x, y in band if x == 5} == {
        sweep.cells[-1][f"success_{e}"] for e in ("low", "high")
    }


@pytest.mark.parametrize("rules", [1, 3, 11])
def test_every_cell_is_in_one_family_with_its_rivals(rules):
    points = [(rule, robots) for rule in range(rules) for robots in range(9)]
    cells = [{"cell": n, "rule": rule, "robots": robots} for n, (rule, robots) in enumerate(points)]
    found = [list(family.values()) for _, family in families(cells, ["rule", "robots"], 8)]
    assert sorted(cell["cell"] for family in found for cell in family) == list(range(9 * rules))
    assert max(map(len, found)) <= 8
    assert rules > 8 or all(len(family) % rules == 0 for family in found)


def test_a_large_heat_map_has_scales_in_place_of_numbers():
    cells = [
        {"robots": n, "patience": p, "success_rate": 1.0, "median_solved_at": 10.0 * n}
        for n in range(2, 33)
        for p in (1, 2)
    ]
    [chart] = charts(cells, ["patience", "robots"], 8)
    [shades] = figures.heat_map(chart, MEDIAN, cells).axes
    [scale] = shades.child_axes
    assert not shades.texts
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
    assert page.locator(".heat-map svg, .curves svg").count() == 6
    assert "aco, rho 0.7" in page.text_content(".curves svg")
    assert page.text_content(".learning").count("aco, rho 0.7") == 3
    assert page.locator("#cells tbody tr").count() == 9
    assert "<b>,=1+1,größe,$x$" in page.inner_text("#settings")
    assert page.text_content("#file") == text
    assert page.locator("#unfinished, i").count() == 0
    check_readable(page)

    best = max(sweep.cells, key=lambda cell: (cell["success_rate"], -cell["median_solved_at"]))
    assert page.inner_text("#cells .marked td") == str(best["cell"])
    assert f"cell {best['cell']}:" in page.inner_text("#best")
    digest = sweep["digest"][30 * best["cell"]]
    assert digest in run_commands(page)[0]

    def listed(key):
        numbers = page.locator("#cells td:first-child").all_inner_texts()
        return [sweep.cells[int(number)][key] for number in numbers]

    page.set_viewport_size({"width": 1024, "height": 900})
    for descending in (False, True):
        page.click("#cells th:has-text('median')")
        assert listed("median_solved_at") == sorted(listed("median_solved_at"), reverse=descending)
    page.set_viewport_size({"width": 390, "height": 900})
    page.select_option(".sortable select", "rho")
    assert listed("rho") == [0.3] * 3 + [0.7] * 3 + [None] * 3


@pytest.mark.browser
def test_a_large_grid_with_long_names_stays_readable(open_page):  # noqa: F811
    names = [f"a_network_of_robots_with_a_long_name_{n}.edges" for n in range(3)]
    for name in names:
        Path(name).write_text("0 1\n1 2\n")
    noises = [n / 100 for n in range(12)]
    sweep = lexibot.sweep("lexicon", 6, topology=names, noise=noises, max_rounds=[5, 5000])
    check_readable(open_page(sweep.folder / "report.html"))


@pytest.mark.browser
def test_a_store_of_the_first_format_has_a_page_whose_command_runs(open_page):  # noqa: F811
    old = shutil.copytree(Path(__file__).parents[2] / "fixtures/format-1/rho.sweep", "an old one")
    page = open_page(lexibot.report(old))
    assert page.locator(".learning").count() == 0
    check_readable(page)
    run_commands(page)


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

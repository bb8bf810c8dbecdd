from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.game_options
@click.command(cls=options.SectionedCommand)
@click.argument("game")
@click.option(
    "--runs",
    type=int,
    metavar="N",
    help="How many runs to play, each with the next seed (default 1,000).",
)
@options.jobs_option
@click.option("--out", type=Path, help="Write a CSV file with one row per run.")
@click.option("--curve", type=Path, help="Write a CSV file of the learning curves, with 95% bands.")
@click.option("--figure", type=Path, help="Draw the learning curves in a PNG, SVG or PDF file.")
@options.json_option
def command(
    game: str,
    runs: int | None,
    jobs: int | None,
    out: Path | None,
    curve: Path | None,
    figure: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Play many runs in the fast simulator, and give statistics.

    GAME is lexicon (a team agrees on a vocabulary), oneway (a sighted robot guides a blind one), or
    an experiment file, FILE.toml. Each run is the same as robots would play with that seed.

    \b
    Examples:
      lexibot simulate lexicon --rule aco --robots 10 --out runs.csv
      lexibot simulate oneway --runs 200 --figure curve.pdf
    """
    from lexibot.cli.progress import progress_bar
    from lexibot.measures.statistics import in_words
    from lexibot.simulator.simulation import SimulationJob
    from lexibot.util.outputs import CSV, Output

    job = SimulationJob(game, runs, jobs, options.given(given))
    for table in filter(None, (out, curve)):
        Output(table, CSV)
    if out and curve and out.resolve() == curve.resolve():
        raise lexibot.BadInput(f"--out and --curve both name {out}; give each its own file")
    if figure:
        from lexibot.reports.curve_figure import figure_format  # matplotlib is slow to import

        Output(figure, figure_format(figure))
    with progress_bar(len(job.seeds)) as progress:
        simulation = job.play(progress, curve=bool(curve or figure))
    if out:
        simulation.write_csv(out)
    if curve:
        simulation.curve.write_csv(curve)
    if figure:
        lexibot.plot_curves(simulation.curve, out=figure)
    summary = simulation.summary()
    if as_json:
        options.print_json(summary)
    else:
        click.echo("\n".join(in_words(summary, job.experiment.measures)))
        click.echo(f"{summary['exchanges']:,} exchanges in {summary['seconds']:.2f} s")
    for caution in job.experiment.cautions(summary):
        click.secho(caution, fg="yellow", err=as_json)


options.reword(
    command,
    robots="How many robots play lexicon (2 to 1,000; default 5).",
    world="The world of oneway: chain (the default), lewis, a map's file or gym:ID.",
    medium=None,
)

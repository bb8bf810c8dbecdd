from pathlib import Path
from typing import Any

import click

import lexibot
from lexibot.cli import options


@options.game_options
@click.command(cls=options.SectionedCommand)
@click.argument("game")
@click.option("--runs", type=int, help="How many runs; run k has seed S + k (default 1000).")
@click.option("--jobs", type=int, help="Cores to use (default: all).")
@click.option("--out", type=Path, help="Write a CSV file with a row a run.")
@options.json_option
def command(
    game: str, runs: int | None, jobs: int | None, out: Path | None, as_json: bool, **given: Any
) -> None:
    """Play many runs in the compiled simulator. GAME is lexicon, oneway or FILE.toml."""
    from lexibot.cli.progress import progress_bar
    from lexibot.inputs.toml_file import DEFAULT_RUNS, checked_runs, resolve
    from lexibot.util.outputs import CSV, Output

    game, settings, runs_in_file = resolve(game, options.given(given), typed=True)
    runs = checked_runs(runs, runs_in_file or DEFAULT_RUNS)
    if out:
        Output(out, CSV)
    with progress_bar(runs) as progress:
        simulation = lexibot.simulate(game, runs, jobs=jobs, progress=progress, **settings)
    if out:
        simulation.write_csv(out)
    if as_json:
        options.print_json(simulation.summary())
    else:
        click.echo(_in_words(simulation.summary()))


def _in_words(summary: dict[str, Any]) -> str:
    from lexibot.util.text import counted, share

    low, high = summary["success_interval"]
    lines = [
        f"Solved: {share(summary['success_rate'])} of {counted(summary['runs'], 'run')}"
        f" (95% interval {share(low)} to {share(high)})"
    ]
    if summary["median_interval"]:
        low, high = summary["median_interval"]
        lines.append(
            f"Median solved_at: {summary['median_solved_at']:,.0f} exchanges"
            f" (95% interval {low:,.0f} to {high:,.0f})"
        )
    lines.append(f"Mean final efficiency: {share(summary['mean_efficiency'])}")
    if summary.get("capped_trials"):
        cap = summary["settings"]["max_steps"]
        lines.append(
            f"{summary['capped_trials']:,} trials were cut off at the cap of {cap:,} steps"
        )
    lines.append(f"{summary['exchanges']:,} exchanges in {summary['seconds']:.2f} s")
    return "\n".join(lines)

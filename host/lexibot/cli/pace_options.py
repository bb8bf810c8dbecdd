"""The options that slow down a run on robots. `Display` takes both."""

import click

pace_option = click.option(
    "--pace", type=float, metavar="SECONDS", help="Pause this long after each exchange (0 to 60)."
)
step_option = click.option("--step", is_flag=True, help="Wait for Enter after each exchange.")

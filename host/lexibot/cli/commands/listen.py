from dataclasses import asdict
from typing import Any

import click

import lexibot
from lexibot.cli import options
from lexibot.util.text import aligned


@options.where_options
@click.command(cls=options.SectionedCommand)
@click.option("--until-agreed", is_flag=True, help="Keep listening, for up to --wait seconds.")
@options.json_option
def command(until_agreed: bool, as_json: bool, **given: Any) -> None:
    """Read the language of the robots in radio range, without disturbing them."""
    heard = lexibot.listen(until_agreed=until_agreed, **options.given(given))
    if as_json:
        options.print_json(asdict(heard))
        return
    rows = [["", *heard.robots]]
    for index, meaning in enumerate(heard.meanings):
        says = [words.says[index] if words.says else -1 for words in heard.robots.values()]
        rows.append([meaning, *(str(signal) if signal >= 0 else "-" for signal in says)])
    if heard.meanings:
        click.echo("\n".join(aligned(rows)))
    for name, words in heard.robots.items():
        if words.problem or not words.says:
            click.echo(f"{name}: {words.problem or 'it has no lexicon'}")
    verdict = "They agree" if heard.agreed else "They have not agreed yet"
    click.echo(f"{verdict}: {heard.efficiency:.0%} of what they say would be understood.")


for option in command.params:
    if isinstance(option, click.Option) and option.name in ("on", "port", "program"):
        option.hidden = True

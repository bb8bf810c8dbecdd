"""Command-line options, derived from the settings' declarations."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click
import msgspec
from msgspec import inspect

from lexibot.settings.declarations import Declared, Typed, declarations, spelled
from lexibot.settings.games import GAMES, GameSettings
from lexibot.settings.where import Where

_METAVARS = {
    **dict.fromkeys(("rule", "topology", "world"), "NAME|FILE"),
    **dict.fromkeys(("port", "gateway"), "PORT"),
    "address": "HOST[:PORT]",
    "mix": "RULE=N,...",
    "noise": "X|FILE",
    "priors": "X,X,...",
    "program": "FILE",
    "start_from": "LOG",
}

_COMMON = ("robots", "meanings", "world", "trials", "rule", "noise", "seed", "on")
_HEADINGS = {
    "common": "Common options",
    "every game": "More settings of a game",
    **{game: f"More settings of {game}" for game in GAMES},
    "where": "Finding the robots",
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def print_json(values: Mapping[str, Any]) -> None:
    """Print the one JSON object that `--json` asks for."""
    click.echo(json.dumps(values))


class _Option(click.Option):
    """The option for a declared setting.

    It leaves checking to the declaration, so that the CLI and the API refuse alike.
    """

    def __init__(self, field: Declared, section: str) -> None:
        self.section = section
        kind = field.kinds[0]
        default = f"{field.default:,g}" if type(field.default) in (int, float) else field.default
        details = [] if default in (None, (), {}) else [f"default {default}"]
        flag, style = f"--{spelled(field.name)}", dict[str, Any]()
        match kind:
            case inspect.BoolType():
                flag += f"/--no-{spelled(field.name)}"
            case inspect.LiteralType():
                style = {"metavar": "|".join(map(str, kind.values))}
            case inspect.VarTupleType():
                style = {"multiple": True, "metavar": "NAME"}
            case inspect.StrType():
                style = {"metavar": "NAME"}
            case inspect.DictType():
                style = {"multiple": True, "metavar": "NAME=N", "callback": _pairs}
            case inspect.IntType() | inspect.FloatType():
                style = {"metavar": "N" if isinstance(kind, inspect.IntType) else "X"}
                limits = field.allowed.partition("number ")[2].removeprefix("from ")
                details.insert(0, limits.partition(", or ")[0])
        about = (
            f"{field.description} ({'; '.join(details)})." if details else f"{field.description}."
        )
        if not isinstance(kind, inspect.BoolType):
            style["type"] = Typed
        if field.name in _METAVARS:
            style["metavar"] = _METAVARS[field.name]
        hidden = field.name == "meaning_names"  # --meanings takes them
        super().__init__([flag], default=None, help=about, hidden=hidden, **style)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        sections = {getattr(option, "section", None) for option in ctx.command.params}
        notes = [_of_rules(game, str(self.name)) for game in GAMES if game in sections]
        return record and (record[0], " ".join(filter(None, [record[1], *notes])))


def _of_rules(game: str, setting: str) -> str:
    """Say what a game's built-in rules have to do with a setting, if anything."""
    from lexibot.rules.parameters import with_rule_defaults  # `lexibot --help` needs no rules
    from lexibot.rules.spec import built_in

    rules = built_in(game)
    if setting == "rule":
        return f"The rules of {game} are {', '.join(rules)}."
    return " ".join(
        f"The rule {name} uses it, with the default"
        f" {str(getattr(with_rule_defaults(GAMES[game](), [rule]), setting)).lower()}."
        for name, rule in rules.items()
        if setting in rule.PARAMETERS
    )


def _pairs(context: click.Context, option: click.Parameter, values: Iterable[str]) -> Any:
    return {name: Typed(n) for name, _, n in (value.partition("=") for value in values)} or None


class SectionedCommand(click.Command):
    """A command whose help lists the common options first, and the rest by their subject."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = {str(p.name): p for p in self.get_params(ctx) if isinstance(p, click.Option)}
        common = [options.pop(name) for name in _COMMON if name in options]
        sections = {"common": common}
        for option in options.values():
            sections.setdefault(getattr(option, "section", "common"), []).append(option)
        for section, heading in _HEADINGS.items():
            records = [option.get_help_record(ctx) for option in sections.get(section, ())]
            if any(records):
                with formatter.section(heading):
                    formatter.write_dl([*filter(None, records)], col_max=22)


def _adding(
    sections: Mapping[str, type[msgspec.Struct]],
) -> Callable[[click.Command], click.Command]:
    """Make a decorator that gives a command an option for each field of these structs."""

    def add(command: click.Command) -> click.Command:
        for section, struct in sections.items():
            for field in declarations(struct).values():
                earlier = next((p for p in command.params if p.name == field.name), None)
                if earlier is None:
                    command.params.append(_Option(field, section))
                elif isinstance(earlier, _Option) and earlier.section in GAMES:
                    earlier.help = f"{earlier.help} {field.description}."
        return command

    return add


game_options = _adding({"every game": GameSettings, **GAMES})
where_options = _adding({"where": Where})


def reword(command: click.Command, **texts: str | None) -> None:
    """Replace the help of shared options that mean less in this command. None hides one."""
    options = {p.name: p for p in command.params if isinstance(p, click.Option)}
    for name, text in texts.items():
        options[name].help, options[name].hidden = text, text is None


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that were given. They are checked by the function that takes them."""
    return {name: value for name, value in options.items() if value not in (None, ())}


jobs_option = click.option(
    "--jobs", type=int, metavar="N", help="How many processor cores to use (default: all)."
)
pace_option = click.option(
    "--pace", type=float, metavar="SECONDS", help="Pause this long after each exchange (0 to 60)."
)
step_option = click.option("--step", is_flag=True, help="Wait for Enter after each exchange.")

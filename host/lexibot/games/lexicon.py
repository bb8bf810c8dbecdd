"""The game `lexicon`: a team agrees on a vocabulary."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import tee
from typing import Any, ClassVar, NamedTuple, Self

from msgspec.structs import replace

from lexibot.errors import BadInput
from lexibot.games.cap import settle_cap
from lexibot.games.experiment import (
    Experiment,
    Standing,
    as_heard,
    settle_signals,
    warn_unsolvable,
)
from lexibot.games.rounds import Recorder, Round, Team, closed_round, logged
from lexibot.measures.disagreement import disagreements
from lexibot.measures.language import Account, column_choices, dictionary
from lexibot.measures.measure import EFFICIENCY, EXCHANGES, ROUNDS, SOLVED_AT, Measure
from lexibot.measures.outcome import Outcome
from lexibot.rules.mix import placed
from lexibot.rules.spec import RuleSpec
from lexibot.settings.games import MAX_ROBOTS, MAX_SIZE, Lexicon
from lexibot.util.text import counted, share
from lexibot.worlds import topology
from lexibot.worlds.encounters import Meeting, build_arena, meetings, settle_arena
from lexibot.worlds.priors import build_priors, check_count
from lexicore.act import deliver
from lexicore.fixed import NONE
from lexicore.games import tally
from lexicore.games.encounters import Contacts
from lexicore.games.lexicon import LexiconGame
from lexicore.games.priors import Priors
from lexicore.games.schedule import Schedule, round_robin
from lexicore.generator import Generator
from lexicore.player import Player
from lexicore.rules.lexicon import naming
from lexicore.wire.remote import RemotePlayer

DEFAULT_ROBOTS = 5

_FOR_EACH_RULE = {
    tally.ENDING: ("efficiency", "Efficiency"),
    tally.SPEAKING: ("speaking", "Success as speaker"),
    tally.LISTENING: ("listening", "Success as listener"),
}


class LexiconExchange(NamedTuple):
    round: int
    act: int
    speaker: int
    listener: int
    meaning: int
    signal: int
    heard: int  # the signal that arrived; -1 if it was missed
    guess: int  # -1 if the listener made none
    time: float  # Unix time at the end of the exchange
    latency: float  # seconds that it took


class SensedExchange(NamedTuple):
    """An exchange about an object, in which `meaning` is what the speaker sensed."""

    round: int
    act: int
    speaker: int
    listener: int
    meaning: int
    signal: int
    heard: int
    guess: int
    sensed: int  # by the listener, whose guess is right if it is this
    time: float
    latency: float


class LexiconExperiment(Experiment, frozen=True, tag="lexicon"):
    settings: Lexicon

    game_measures: ClassVar[tuple[Measure, ...]] = (
        EXCHANGES,
        SOLVED_AT._replace(version=2),
        ROUNDS,
        EFFICIENCY,
        Measure("agreed_at", "Agreed at exchange"),
        Measure("kept", "Language kept", version=2, is_answer=True),
        Measure("understood", "Understood", "recent_successes", "recent_exchanges"),
        Measure("consensus", "Consensus", "right_among_all", "chances_among_all"),
    )

    @classmethod
    def of(cls, settings: Lexicon, rule: RuleSpec, world: Any, present: int) -> Self:
        given = settings.robots or (present if present > 1 else None)
        default = min(max(DEFAULT_ROBOTS, placed(settings)), MAX_ROBOTS)
        recorded = isinstance(world, topology.Network)  # an earlier run's contacts
        network = world if recorded else topology.connect(settings.topology, given, default)
        topology.check_size(network.name, network, given)
        robots, meanings = network.robots, settings.meanings
        settings = settle_arena(replace(settings, robots=robots, topology=network.name))
        check_count(settings.priors, meanings, "meanings")
        if settings.priors and settings.world:
            raise BadInput("with --world sensors, the world says what comes up; leave out --priors")
        if settings.meaning_names and len(settings.meaning_names) != meanings:
            raise BadInput(f"{meanings} meanings have {len(settings.meaning_names)} names")
        if settings.committed >= robots:
            raise BadInput(f"with {robots} robots, committed must be 0 to {robots - 1}")
        signals, confusions = settle_signals(settings, meanings if meanings > 1 else MAX_SIZE)
        if signals < meanings:
            warn_unsolvable(f"{signals} signals cannot tell {meanings} meanings apart")
        return cls(
            replace(settings, signals=signals, max_rounds=settle_cap(settings, network)),
            rule,
            network.links,
            confusions=confusions,
            labels=list(network.labels),
            moments=list(network.moments),
        )

    def check_rules(self) -> None:
        rules = self.load_rules().values()
        if self.settings.meanings == 1 and not all(issubclass(r, naming.Rule) for r in rules):
            raise BadInput("meanings must be from 2 to 64; only the rule naming plays with 1")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.game_measures + tuple(
            Measure(f"{name}.{part.name}", label, f"hits[{at}]", f"tries[{at}]", rule=part.name)
            for number, part in enumerate(self.parts if self.mix else ())
            for share, (name, label) in _FOR_EACH_RULE.items()
            for at in [number * tally.SHARES + share]
        )

    @property
    def shapes(self) -> list[tuple[int, int]]:
        settings = self.settings
        return [(settings.meanings, settings.signals or 0)] * (settings.robots or 0)

    @property
    def stops_when_solved(self) -> bool:
        return not self.settings.replace_every

    @property
    def links_change(self) -> bool:
        """Whether the pairs that can talk differ from round to round."""
        return bool(self.moments) or self.settings.topology == topology.ARENA

    def encounters(self) -> Iterator[Meeting]:
        """Yield each round's positions and links, without end."""
        return meetings(self._schedule(), self.settings.seed)

    def _schedule(self) -> Schedule:
        robots, random_pairs = self.robots, self.settings.random_pairs or 0
        if self.settings.topology == topology.ARENA:
            return build_arena(self.settings)
        waves = round_robin(robots) if self.links is None else topology.waves(robots, self.links)
        if self.moments:
            return Contacts(robots, waves, self.moments, random_pairs)
        return Schedule(robots, waves, random_pairs)

    @property
    def exchange_type(self) -> Any:
        return SensedExchange if self.settings.world else LexiconExchange

    @property
    def target_column(self) -> str:
        """The column of an exchange that a right guess equals."""
        return "sensed" if self.settings.world else "meaning"

    @property
    def robots_can_play_directly(self) -> bool:
        return super().robots_can_play_directly and not (
            self.settings.world or self.settings.priors
        )

    def needed_hooks(self, place: int) -> Iterator[tuple[str, str]]:
        yield from super().needed_hooks(place)
        if self.settings.world:
            yield "sense", "sense meanings"

    def check_simulable(self) -> None:
        super().check_simulable()
        if self.settings.world:
            raise BadInput("meanings from sensors cannot be simulated; leave out --world")

    def take_world_from(self, team: Team, played: Round, rows: Iterator[Any]) -> None:
        if self.settings.world:
            *sensed, rows = tee(rows, 3) if self.physical_signals else (*tee(rows), iter(()))
            meanings = range(self.settings.meanings)
            columns = map(logged, sensed, ("meaning", "sensed"), (meanings, meanings))
            team.sensed = zip(*columns, strict=True)
        super().take_world_from(team, played, rows)

    def new_game(self, agents: list[Player]) -> LexiconGame:
        settings = self.settings
        channel = self.channel(pointing=settings.feedback == "pointing")
        for player in agents:
            player.pointing = channel.pointing
        game = LexiconGame(agents, self._schedule(), channel, settings.max_rounds or 0)
        if settings.priors:
            game.topics = build_priors(settings.priors)
        if self.mix:
            places = [part.places for part in self.parts]
            game.tally = tally.RuleTally(places, settings.meanings, game.score)
        game.patience = settings.patience
        game.committed = settings.committed
        game.turnover.newcomers = settings.newcomers
        game.turnover.every = settings.replace_every or 0
        return game

    def play_round(self, team: Team) -> Round:
        game = team.game
        assert isinstance(game, LexiconGame)
        schedule, before = game.schedule, game.exchanges
        game.open_round()
        players = team.players(lambda ask: RemotePlayer(ask, self.settings.meanings))
        play_act = team.act_player(players)
        meanings = self.settings.meanings
        drawn = []  # all at once, since acts may be played in any order
        if isinstance(game.topics, Priors):
            drawn = [game.topics.draw(schedule.generator) for _ in range(schedule.acts * meanings)]

        def play(k: int) -> list[Any]:
            if (channel := game.channel).noise:
                channel = copy(channel)
                channel.generator = Generator()
                channel.tune(schedule.noise_seed, k)
            speaker, listener = schedule.speakers[k], schedule.listeners[k]
            recorder = _ActRecorder(team, (game.rounds, k, speaker, listener))
            if drawn or self.settings.world:
                medium = team.medium(channel, speaker, listener)
                for turn in range(meanings):
                    if drawn:
                        meaning = target = drawn[k * meanings + turn]
                    else:
                        recorder.sensed = meaning, target = team.sense(speaker, listener)
                    signal = players[speaker].say(meaning)
                    deliver(players[speaker], players[listener], signal, target, medium, recorder)
            else:
                play_act(speaker, listener, channel, recorder)
            return recorder.rows

        singly = (range(k, k + 1) for k in range(schedule.acts))
        for acts in singly if team.one_act_at_a_time else independent_acts(schedule):
            rows = [row for rows in team.together(play, acts) for row in rows]
            for row in rows:
                game.exchange(getattr(row, self.target_column), row.signal, row.heard, row.guess)
            team.keep(rows)
        team.check(players)
        game.close_round()
        exchanges = game.exchanges - before
        return closed_round(game, exchanges, exchanges - game.round_failures)

    @property
    def given_names(self) -> tuple[str, ...]:
        return self.settings.meaning_names

    def succeeded(self, exchange: LexiconExchange) -> bool:
        return bool(exchange.guess == getattr(exchange, self.target_column))

    def newest(self, arrivals: int) -> int | None:
        """The place of the last robot to come, once so many have each replaced the oldest."""
        learners = self.robots - self.settings.committed
        return self.robots - 1 - (arrivals - 1) % learners if arrivals else None

    def narrate(self, exchange: LexiconExchange, robots: Sequence[str]) -> str:
        meanings = self.meaning_names()
        guess = "nothing" if exchange.guess == NONE else meanings[exchange.guess]
        return (
            f"{robots[exchange.speaker]} sends {as_heard(exchange.signal, exchange.heard)}"
            f" for {meanings[exchange.meaning]}; {robots[exchange.listener]} guesses {guess}:"
            f" {'right' if self.succeeded(exchange) else 'wrong'}"
        )

    def account(self, standing: Standing, names: int) -> Account:
        meanings, says = self.meaning_names(), self.language(standing.tables)
        understands = [column_choices(cells, self.signals) for cells in standing.tables]
        words = dictionary(says)
        return Account(
            [[name, w.worded, w.support] for name, w in zip(meanings, words, strict=True)],
            [word.commonest for word in words],
            disagreements(says, understands, meanings, standing.robots, names),
        )

    def verdict(self, outcome: Outcome) -> str:
        settings, extras = self.settings, outcome.extras
        rounds = counted(outcome.rounds, "round")
        sentences = [super().verdict(outcome)]
        if settings.replace_every:
            return f"{sentences[0]} {_turnover_verdict(outcome, settings.replace_every)}"
        if not outcome.solved:
            return f"{sentences[0]} The run stopped at the cap of {rounds} (--max-rounds)."
        if outcome.solved_at == 0:
            clear = (
                " whose signal arrived unchanged" if settings.noise or self.physical_signals else ""
            )
            sentences = [f"Solved, with no failed exchange{clear}."]
        sentences.append(
            f"The run stopped after {rounds}, the last {settings.patience:,} at 100% efficiency."
        )
        if (understood := extras.get("understood")) is not None and understood < 1:
            sentences.append(f"In those, {share(understood)} of the exchanges were understood.")
        if (consensus := extras.get("consensus")) is not None and consensus < 1:
            sentences.append(
                "Linked robots understand each other, but the team holds dialects:"
                f" its consensus over all pairs is {share(consensus)}."
            )
        if settings.newcomers:
            fate = "survived" if extras["kept"] else "did not survive"
            sentences.append(
                f"The first language {fate} {counted(settings.newcomers, 'newcomer')}."
            )
        return " ".join(sentences)

    def cautions(self, results: Mapping[str, Any]) -> list[str]:
        if self.settings.meanings > 1:
            return []
        return [
            f"The robots had only {self.settings.signals} words to invent from, so a large team"
            " agrees sooner than it would with unlimited words."
        ]


def _turnover_verdict(outcome: Outcome, every: int) -> str:
    fate = {
        1: "Its first language survived.",
        0: "Its first language did not survive.",
        None: "It never agreed, so it had no language to keep; give it one with --start-from.",
    }
    return (
        f"In {counted(outcome.rounds, 'round')}, the team replaced"
        f" {counted((outcome.rounds - 1) // every, 'robot')} on the clock. {fate[outcome.kept]}"
    )


def independent_acts(schedule: Schedule) -> Iterator[range]:
    """The round's acts, in stretches that share no robot and so can be played at once."""
    start = 0
    busy: set[int] = set()
    for k in range(schedule.acts):
        pair = {schedule.speakers[k], schedule.listeners[k]}
        if pair & busy:
            yield range(start, k)
            start, busy = k, set()
        busy |= pair
    yield range(start, schedule.acts)


class _ActRecorder(Recorder):
    def __init__(self, team: Team, cast: tuple[int, int, int, int]) -> None:
        super().__init__(team)
        self._cast = cast  # round, act, speaker, listener
        self.sensed: tuple[int, int] | None = None  # by the speaker and the listener

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        if self.sensed:
            spoken, target = self.sensed
            self.record(SensedExchange, *self._cast, spoken, signal, heard, guess, target)
        else:
            self.record(LexiconExchange, *self._cast, meaning, signal, heard, guess)

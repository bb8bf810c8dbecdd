"""A run of `lexicon`: a team agrees on a vocabulary (Maravall, de Lope and Domínguez 2013)."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.fixed import NONE
from lexicore.games.efficiency import Examiner
from lexicore.games.game import Game, Score
from lexicore.games.priors import Turns
from lexicore.games.tally import Tally
from lexicore.games.turnover import Turnover

if TYPE_CHECKING:
    from lexicore.channel import Channel
    from lexicore.games.priors import Priors
    from lexicore.games.schedule import Schedule
    from lexicore.player import Player


class LexiconScore(Score):
    """The score of `lexicon`, with the integers behind its own measures."""

    hits: "array[int]"  # a `RuleTally` adds these two
    tries: "array[int]"

    def __init__(self) -> None:
        super().__init__()
        self.agreed_at = NONE
        self.kept = NONE
        self.recent_successes = 0  # in the streak that ended the run, or else its closing rounds
        self.recent_exchanges = 0
        self.right_among_all = 0  # whether they are linked or not
        self.chances_among_all = 0
        self.words = 0  # entries above 0 in the team's tables
        self.distinct_words = 0  # such entries that differ in meaning or signal


class Stretch:
    """The exchanges of some rounds, and how many of them failed."""

    def __init__(self) -> None:
        self.exchanges = 0
        self.failures = 0

    def clear(self) -> None:
        self.exchanges = 0
        self.failures = 0

    def add(self, exchanges: int, failures: int) -> None:
        self.exchanges += exchanges
        self.failures += failures


class LexiconGame(Game):
    """A team plays rounds of acts until it has agreed, or reaches the cap."""

    score: LexiconScore

    VARYING = Game.VARYING + ("team", "committed_signals")
    UNSAVED = ("team", "examiner", "earlier_tables", "score")

    def __init__(
        self, team: "list[Player]", schedule: "Schedule", channel: "Channel", max_rounds: int
    ) -> None:
        super().__init__(len(team), channel, max_rounds)
        self.team = team
        self.schedule = schedule
        self.patience = 3  # rounds in a row without a misunderstanding that end the run
        self.committed = 0  # the first so many robots share a random lexicon, and never learn
        self.topics: Turns | Priors = Turns()
        self.turnover = Turnover(len(team), team[0].meanings)
        self.streak = 0  # rounds in a row that ended at 100% efficiency; those with no act aside
        self.streak_began = 0  # exchanges at the end of its first round
        self.last_failure = 0  # the last exchange that failed though its signal arrived unchanged
        self.round_failures = 0
        self.in_streak = Stretch()
        self.closing = Stretch()  # of the `closing_rounds` before the cap
        self.solved_at = NONE
        self.agreed_at = NONE
        self.last_agreed = NONE  # the last round at whose end the streak was long enough
        self.score = LexiconScore()
        self.tally = Tally()
        self.examiner = Examiner(len(team), team[0].meanings, team[0].signals)
        self.committed_signals = array("h", range(team[0].signals))

    def agents(self) -> "list[Player]":
        return self.team

    def start(self, seed: int) -> None:
        self.begin(seed)
        self.tally.clear()
        self.examiner.next_round = NONE
        self.streak = 0
        self.last_failure = 0
        self.round_failures = 0
        self.closing.clear()
        self.last_agreed = NONE
        self.schedule.start(seed)
        self.turnover.start()
        for place in range(len(self.team)):
            player = self.team[place]
            self.enrol_founder(player, place, place * len(player.table.cells))
        if self.committed:
            self.commit()
        if self.turnover.every and len(self.earlier_tables) and self.examined() == self.chances():
            self.turnover.note_language(self.team)

    def commit(self) -> None:
        """Give the committed robots one random lexicon, unlike that of any earlier run."""
        last = self.team[len(self.team) - 1]
        established = last.signal_for(0) if len(self.earlier_tables) else NONE
        self.schedule.generator.permute(self.committed_signals)
        while self.committed_signals[0] == established:
            self.schedule.generator.permute(self.committed_signals)
        for place in range(self.committed):
            player = self.team[place]
            player.learning = 0
            for meaning in range(player.meanings):
                player.adopt(meaning, self.committed_signals[meaning % player.signals])
            player.resume()

    def play_round(self) -> None:
        self.open_round()
        schedule = self.schedule
        for k in range(schedule.acts):
            self.channel.tune(schedule.noise_seed, k)
            speaker = self.team[schedule.speakers[k]]
            listener = self.team[schedule.listeners[k]]
            self.topics.act(speaker, listener, self.channel, self, schedule.generator)
        self.close_round()

    def open_round(self) -> None:
        arrivals = self.turnover.on_the_clock(self.rounds)
        if self.streak == self.patience and self.turnover.awaited:
            self.turnover.awaited -= 1
            self.streak = 0
            arrivals += 1
        robots = len(self.team)
        for _ in range(arrivals):  # each takes the place of the oldest
            place = robots - 1 - (self.joined - robots) % (robots - self.committed)
            self.enrol(self.team[place], place)
            self.examiner.next_round = NONE
        self.round_failures = 0
        self.schedule.advance(self.rounds)
        self.schedule.draw()

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self.exchanges += 1
        self.tally.exchange(self.schedule, guess == meaning)
        if guess != meaning:
            self.round_failures += 1
            self.last_failure = self.exchanges if heard == signal else self.last_failure

    def close_round(self) -> None:
        self.rounds += 1
        played = self.schedule.acts * self.examiner.meanings
        if self.rounds > self.max_rounds - self.closing_rounds():
            self.closing.add(played, self.round_failures)
        if not self.agreed():
            self.streak = 0
        elif played:
            self.extend_streak(played)

    def extend_streak(self, played: int) -> None:
        if self.streak == 0:
            self.streak_began = self.exchanges
            self.in_streak.clear()
        self.streak += 1
        self.in_streak.add(played, self.round_failures)
        if self.streak < self.patience:
            return
        if self.last_agreed == NONE or not self.turnover.every:  # on a clock, the first time counts
            self.solved_at = self.last_failure
            self.agreed_at = self.streak_began
        self.last_agreed = self.rounds
        self.turnover.note_language(self.team)

    def closing_rounds(self) -> int:
        """How many of its last rounds show how a run ended: on a clock, a whole generation."""
        return self.turnover.every * (len(self.team) - self.committed) or self.patience

    def stops_early(self) -> bool:
        turnover = self.turnover
        return self.streak == self.patience and not turnover.awaited and not turnover.every

    def solved(self) -> bool:
        if self.turnover.every:
            return self.last_agreed > max(0, self.rounds - self.closing_rounds())
        return self.stops_early()

    def over(self) -> bool:
        return self.stops_early() or self.rounds == self.max_rounds

    def take_score(self) -> None:
        """Fill in `score`, for the run so far."""
        score = self.score
        solved = self.solved()
        self.examiner.catch_up(self.team, self.schedule, self.rounds)
        right = self.examiner.along_links(self.schedule)
        self.score_basics(self.solved_at if solved else NONE, right, self.chances())
        score.agreed_at = self.agreed_at if solved else NONE
        score.kept = self.turnover.kept(self.team, self.committed, solved)
        recent = self.in_streak if self.stops_early() else self.closing
        score.recent_exchanges = max(1, recent.exchanges)
        score.recent_successes = recent.exchanges - recent.failures if recent.exchanges else NONE
        self.tally.close(self.schedule, self.examiner, score)
        score.chances_among_all = self.examiner.triples()
        score.right_among_all = right if self.schedule.complete else self.examiner.among_all()

    def take_progress(self) -> None:
        """Fill in the part of `score` that only a learning curve reads."""
        score = self.score
        self.examiner.next_round = self.rounds + 1
        score.round_attempts = self.schedule.acts * self.examiner.meanings if self.rounds else 0
        score.round_successes = score.round_attempts - self.round_failures
        holders = self.examiner.holders(self.team)
        words, distinct = 0, 0
        for i in range(len(holders)):
            words += holders[i]
            distinct += holders[i] > 0
        score.words = words
        score.distinct_words = distinct

    def copy_tables(self, target: "array[int]") -> None:
        for place in range(len(self.team)):
            table = self.team[place].table
            table.copy_to(target, place * len(table.cells))

    def copy_generators(self, target: "array[int]") -> None:
        for place in range(len(self.team)):
            self.team[place].generator.copy_to(target, 4 * place)

    def chances(self) -> int:
        """Count the (speaker, listener, meaning) triples among robots that can ever talk."""
        return 2 * len(self.schedule.firsts) * self.team[0].meanings

    def right(self) -> int:
        """How many of the `chances` would be understood."""
        return self.chances() if self.streak else self.examined()

    def examined(self) -> int:
        self.examiner.examine(self.team)
        return self.examiner.along_links(self.schedule)

    def unanimous(self) -> bool:
        """Whether all say the same, and understand it: the usual way to agree, and quick to see."""
        for meaning in range(self.team[0].meanings):
            signal = self.team[0].signal_for(meaning)
            if signal == NONE:
                return False
            for place in range(len(self.team)):
                player = self.team[place]
                if player.signal_for(meaning) != signal or player.meaning_of(signal) != meaning:
                    return False
        return True

    def agreed(self) -> bool:
        # Most rounds end far from agreement, which any one link shows.
        speaker = self.team[self.schedule.firsts[0]]
        listener = self.team[self.schedule.seconds[0]]
        for meaning in range(speaker.meanings):
            signal = speaker.signal_for(meaning)
            if signal == NONE or listener.meaning_of(signal) != meaning:
                return False
        return self.unanimous() or self.examined() == self.chances()

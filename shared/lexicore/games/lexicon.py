"""A run of `lexicon`: a team agrees on a vocabulary (Maravall, de Lope and Domínguez 2013)."""

from array import array

from lexicore import TYPE_CHECKING
from lexicore.act import act
from lexicore.fixed import NONE
from lexicore.games.efficiency import Examiner
from lexicore.games.game import SCHEDULE_STREAM, Game, Score
from lexicore.games.tally import Tally

if TYPE_CHECKING:
    from lexicore.channel import Channel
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
        self.recent_successes = 0  # in the last `patience` rounds
        self.recent_exchanges = 0
        self.right_among_all = 0  # whether they are linked or not
        self.chances_among_all = 0
        self.words = 0  # entries above 0 in the team's tables
        self.distinct_words = 0  # such entries that differ in meaning or signal


class LexiconGame(Game):
    """A team plays rounds of acts until it has agreed, or reaches the cap."""

    score: LexiconScore

    VARYING = Game.VARYING + ("team", "committed_signals", "first_language")
    UNSAVED = ("team", "examiner", "earlier_tables", "score")

    def __init__(
        self, team: "list[Player]", schedule: "Schedule", channel: "Channel", max_rounds: int
    ) -> None:
        super().__init__(len(team), channel, max_rounds)
        self.team = team
        self.schedule = schedule
        self.patience = 3  # rounds in a row without a misunderstanding that end the run
        self.committed = 0  # the first so many robots share a random lexicon, and never learn
        self.newcomers = 0  # each replaces a robot, from the last, once the team has agreed
        self.streak = 0
        self.last_failure = 0  # the last exchange that failed though its signal arrived unchanged
        self.round_failures = 0
        self.streak_failures = 0
        self.closing_failures = 0  # in the last `patience` rounds before the cap
        self.score = LexiconScore()
        self.tally = Tally()
        self.agreed_at = 0  # exchanges at the end of the streak's first round
        self.examiner = Examiner(len(team), team[0].meanings, team[0].signals)
        self.committed_signals = array("h", range(team[0].signals))
        self.first_language = array("h", bytes(2 * len(team) * team[0].meanings))

    def agents(self) -> "list[Player]":
        return self.team

    def start(self, seed: int) -> None:
        self.begin(seed)
        self.tally.clear()
        self.streak = 0
        self.last_failure = 0
        self.round_failures = 0
        self.streak_failures = 0
        self.closing_failures = 0
        self.agreed_at = 0
        self.schedule.generator.seed(seed, SCHEDULE_STREAM)
        for place in range(len(self.team)):
            player = self.team[place]
            self.enrol_founder(player, place, place * len(player.table.cells))
        if self.committed:
            self.commit()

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
            act(speaker, self.team[schedule.listeners[k]], self.channel, self)
        self.close_round()

    def open_round(self) -> None:
        if self.streak == self.patience:
            self.admit_newcomer()
        self.round_failures = 0
        self.schedule.draw()

    def exchange(self, meaning: int, signal: int, heard: int, guess: int) -> None:
        self.exchanges += 1
        self.tally.exchange(self.schedule, guess == meaning)
        if guess != meaning:
            self.round_failures += 1
            self.last_failure = self.exchanges if heard == signal else self.last_failure

    def close_round(self) -> None:
        self.rounds += 1
        self.streak = self.streak + 1 if self.agreed() else 0
        if self.streak == 1:
            self.agreed_at = self.exchanges
            self.streak_failures = 0
        self.streak_failures += self.round_failures
        if self.rounds > self.max_rounds - self.patience:
            self.closing_failures += self.round_failures

    def admit_newcomer(self) -> None:
        robots = len(self.team)
        admitted = self.joined - robots
        if admitted == 0:
            for place in range(robots):
                player = self.team[place]
                for meaning in range(player.meanings):
                    at = place * player.meanings + meaning
                    self.first_language[at] = player.signal_for(meaning)
        place = robots - 1 - admitted % (robots - self.committed)
        self.enrol(self.team[place], place)
        self.streak = 0

    def solved(self) -> bool:
        return self.streak == self.patience and self.joined == len(self.team) + self.newcomers

    def over(self) -> bool:
        return self.solved() or self.rounds == self.max_rounds

    def take_score(self) -> None:
        """Fill in `score`, for the run so far."""
        score = self.score
        solved = self.solved()
        right = self.right()
        self.score_basics(self.last_failure if solved else NONE, right, self.chances())
        score.agreed_at = self.agreed_at if solved else NONE
        score.kept = int(self.kept()) if solved and self.newcomers else NONE
        recent = min(self.patience, self.rounds) * self.schedule.acts * self.examiner.meanings
        score.recent_exchanges = recent
        score.recent_successes = recent - (
            self.streak_failures if solved else self.closing_failures
        )
        self.tally.close(self.team, self.schedule, self.examiner, score)
        score.chances_among_all = self.examiner.triples()
        score.right_among_all = right
        if not self.schedule.complete:
            self.examiner.examine(self.team)
            score.right_among_all = self.examiner.among_all()

    def take_progress(self) -> None:
        """Fill in the part of `score` that only a learning curve reads."""
        score = self.score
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

    def kept(self) -> bool:
        """Whether the team would still understand all it said before the first newcomer."""
        for place in range(len(self.team)):
            player = self.team[place]
            for meaning in range(player.meanings):
                signal = self.first_language[place * player.meanings + meaning]
                if player.meaning_of(signal) != meaning:
                    return False
        return True

    def chances(self) -> int:
        """Count the (speaker, listener, meaning) triples among robots that can talk."""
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

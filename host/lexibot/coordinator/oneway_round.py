"""A trial of `oneway` on robots."""

from lexibot.coordinator.rounds import OnExchange, play_trial
from lexibot.coordinator.team import Team
from lexibot.runlog.rows import OnewayExchange, Round, score_round
from lexicore.oneway import Oneway
from lexicore.remote import RemoteLearner


def oneway_round(
    game: Oneway, team: Team, on_exchange: OnExchange
) -> tuple[Round, list[OnewayExchange]]:
    sender, receiver = learners = [RemoteLearner(seat.ask) for seat in team.seats]
    exchanges, ending = play_trial(game, sender, receiver, on_exchange)
    team.together(RemoteLearner.check, learners)
    game.close_round(ending)
    return score_round(game, exchanges, ending), exchanges

"""A trial of `oneway` on robots."""

from lexibot.coordinator.team import Team
from lexibot.games.rounds import OnExchange, play_trial
from lexibot.games.rows import OnewayExchange, Round, score_round
from lexicore.games.oneway import OnewayGame
from lexicore.wire.remote import RemoteLearner


def oneway_round(
    game: OnewayGame, team: Team, on_exchange: OnExchange
) -> tuple[Round, list[OnewayExchange]]:
    sender, receiver = learners = [RemoteLearner(seat.ask) for seat in team.seats]
    exchanges, ending = play_trial(game, sender, receiver, on_exchange)
    team.together(RemoteLearner.check, learners)
    game.close_round(ending)
    return score_round(game, exchanges, ending), exchanges

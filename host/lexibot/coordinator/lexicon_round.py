"""A round of `lexicon` on robots."""

from lexibot.benches import OnAir
from lexibot.coordinator.direct_acts import DirectActs
from lexibot.coordinator.team import Team
from lexibot.games.rounds import OnExchange, play_acts, through
from lexibot.games.rows import LexiconExchange, Round, score_round
from lexicore.games.lexicon import LexiconGame
from lexicore.wire.remote import RemotePlayer


def lexicon_round(
    game: LexiconGame, team: Team, on_exchange: OnExchange
) -> tuple[Round, list[LexiconExchange]]:
    game.open_round()
    team.enrol()
    players = [RemotePlayer(seat.ask, game.team[0].meanings) for seat in team.seats]
    bench = team.bench
    play_act = DirectActs(team.seats, bench) if isinstance(bench, OnAir) else through(players)
    exchanges = play_acts(game, play_act, team.together, on_exchange)
    team.together(RemotePlayer.check, players)
    game.close_round()
    return score_round(game, exchanges), exchanges

"""A trial of `oneway` between two robots, which may be local, distant or compiled."""

from lexicore import TYPE_CHECKING
from lexicore.act import missed
from lexicore.endings import CAPPED
from lexicore.fixed import NONE

if TYPE_CHECKING:
    from lexicore.games.roles import Medium, Stepper, TrialLog, World


def trial(
    sender: "Stepper",
    receiver: "Stepper",
    world: "World",
    medium: "Medium",
    log: "TrialLog",
    max_steps: int,
) -> int:
    """The sender guides the receiver. Return an ending or, at the cap, the state reached."""
    state = world.begin()
    reward = 0
    last_moves_reward = 0
    for _ in range(max_steps):
        signal = sender.step(state, reward)
        heard = medium.carry(signal)
        if missed(medium, heard):  # the receiver waits, so this step pays nothing
            reward = 0
            log.exchange(state, signal, NONE, NONE, reward)
            continue
        action = receiver.step(heard, last_moves_reward)
        following = world.move(action)
        reward = last_moves_reward = world.reward
        log.exchange(state, signal, heard, action, reward)
        state = following
        if state < 0:
            if state <= CAPPED:
                break
            sender.finish(reward)
            receiver.finish(reward)
            return state
    sender.give_up()
    receiver.give_up()
    return state

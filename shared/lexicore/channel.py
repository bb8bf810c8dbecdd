"""What lies between one robot's mouth and another's ear."""

from lexicore.generator import Generator


class Channel:
    def __init__(self, signals: int, noise: int, pointing: int) -> None:
        self.signals = signals
        self.noise = noise  # the chance, in 65,536ths, that a signal arrives as another
        self.pointing = pointing  # whether a listener is told the meaning after a failure
        self.generator = Generator()

    def tune(self, seed: int, act: int) -> None:
        """Give an act noise of its own, so that acts can be played in any order."""
        if self.noise:
            self.generator.seed(seed ^ (act >> 16), act)

    def carry(self, signal: int) -> int:
        if self.noise and self.generator.bits() < self.noise:
            return (signal + 1 + self.generator.below(self.signals - 1)) % self.signals
        return signal

from .coordinator.pacing import Pace as Pace
from .coordinator.pacing import Step as Step
from .coordinator.running import Run as Run
from .coordinator.running import resume as resume
from .coordinator.running import run as run
from .coordinator.studies import Study as Study
from .coordinator.studies import resume_study as resume_study
from .coordinator.studies import study as study
from .coordinator.watcher import Watcher as Watcher
from .coordinator.watcher import Watchers as Watchers
from .errors import BadInput as BadInput
from .errors import LexibotError as LexibotError
from .errors import Notice as Notice
from .interpreter import find_micropython as find_micropython
from .runlog.exporting import export as export
from .runlog.reader import RunLog as RunLog
from .runlog.verifying import verify as verify
from .settings import Lexicon as Lexicon
from .settings import Oneway as Oneway
from .simulator.simulation import Simulation as Simulation
from .simulator.simulation import simulate as simulate

__version__: str

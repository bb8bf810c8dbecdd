"""Opens a log, a study, a sweep or a swarm's record: as arrays and frames, or as a page."""

from os import PathLike
from pathlib import Path

from lexibot.runlog.loaded import LoadedRun, load_log
from lexibot.runlog.reader import RunLog
from lexibot.runlog.record import SwarmRecord, is_record, read_record
from lexibot.runlog.study_folder import study_at
from lexibot.sweeps.results import Sweep, open_sweep
from lexibot.sweeps.store import folder_of
from lexibot.sweeps.study_results import Study, open_study
from lexibot.util.files import noting_inputs


def load(path: str | PathLike[str]) -> LoadedRun | Study | Sweep | SwarmRecord:
    """Read a run log, a study's folder, a sweep's store or a swarm's record, finished or not."""
    path = Path(path)
    if folder_of(path):
        return open_sweep(path)
    if folder := study_at(path):
        folder.remark_if_unfinished()
        return open_study(folder)
    if is_record(path):
        return read_record(path)
    with RunLog(path) as log:
        return load_log(log)


def report(
    log: str | PathLike[str], out: str | Path | None = None, *, figures: str | Path | None = None
) -> Path:
    """Draw a run, a study, a sweep or a swarm, finished or not, as one page: by default beside it.

    `figures` names a folder in which to save each figure as PNG, SVG and PDF too.
    """
    from lexibot.reports.run_report import report_run  # matplotlib is slow to import
    from lexibot.reports.swarm_report import report_swarm
    from lexibot.sweeps.report import report_sweep
    from lexibot.sweeps.study_report import report_study

    log = Path(log)
    with noting_inputs():
        if folder_of(log):
            return report_sweep(open_sweep(log), out, figures)
        if folder := study_at(log):
            return report_study(folder, out, figures)
        if is_record(log):
            return report_swarm(read_record(log), out, figures)
        return report_run(log, out, figures)

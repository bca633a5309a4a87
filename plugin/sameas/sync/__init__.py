"""Keeping alignments current, from cron or as a worker."""

from sameas.sync.config import Config, Task, read_config
from sameas.sync.tasks import Outcome, exit_code
from sameas.sync.worker import sync, work

__all__ = ["Config", "Outcome", "Task", "exit_code", "read_config", "sync", "work"]

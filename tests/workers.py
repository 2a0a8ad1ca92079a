"""Worker processes that outlive their test, since starting one costs more than most tests do.

They are the product's own, and crash, hang and are killed as ever. Only an idle one is spared.
"""

import os
import threading
from functools import partial

from tui_nav.workers.process import CRASHED, Answer, Process

_spared = []


class LentProcess:
    """Stands in for `Process`, and works in the surroundings that a new one would inherit."""

    def __init__(self):
        try:
            self._process = _spared.pop()
        except IndexError:
            self._process = Process()
        self._surroundings = os.getcwd(), dict(os.environ)
        self._changing = threading.Lock()
        self._is_busy = self._is_ended = self._is_spared = False

    @property
    def is_alive(self):
        return not self._is_ended and self._process.is_alive

    def run(self, task):
        with self._changing:
            if self._is_ended:
                return Answer(CRASHED)
            self._is_busy = True
        work = partial(_work_in, *self._surroundings, task.function)
        answer = self._process.run(task._replace(function=work))
        self._is_busy = False
        return answer

    def kill(self):
        with self._changing:
            if self.is_alive and not self._is_busy:
                self._is_spared = True
                _spared.append(self._process)
            elif not self._is_spared:
                self._process.kill()
            self._is_ended = True

    def close(self):
        self.kill()
        if not self._is_spared:
            self._process.close()


def close_spared():
    while _spared:
        _spared.pop().close()


def _work_in(folder, environment, function, items):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    return function(items)

"""Local worker processes, each fed by a thread of its own.

The standard pools break when one worker dies, cannot end a task that hangs, and need a `__main__`
guard in the user's script. Pebble on loky mends all that, but adds 0.3 seconds to every run.
"""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from tui_nav.errors import WorkerError
from tui_nav.workers.process import Answer, Process, Task


class ProcessPerThread:
    """Runs a task in the calling thread's process, which is started when it is needed."""

    def __init__(self) -> None:
        self._processes: dict[int, Process] = {}
        self._starting = threading.Lock()
        self._is_stopped = False

    def run(self, task: Task) -> Answer:
        thread = threading.get_ident()
        with self._starting:
            if self._is_stopped:
                raise WorkerError("the work was stopped")
            if thread in self._processes and not self._processes[thread].is_alive:
                self._processes.pop(thread).close()
            if thread not in self._processes:
                self._processes[thread] = Process()
        return self._processes[thread].run(task)

    def stop(self) -> None:
        with self._starting:
            self._is_stopped = True
            for process in self._processes.values():
                process.kill()

    def close(self) -> None:
        """Once no thread runs a task any longer."""
        for process in self._processes.values():
            process.close()


class Processes:
    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count, "tui-nav-worker")
        self._processes = ProcessPerThread()

    def submit(self, task: Task) -> Future[Answer]:
        return self._threads.submit(self._processes.run, task)

    def close(self) -> None:
        self._processes.stop()
        self._threads.shutdown(cancel_futures=True)
        self._processes.close()

"""The queue of background jobs."""

from queue import SimpleQueue
from threading import Event

import pytest

from tui_nav import TuiNavError
from tui_nav.tui.jobs import Job, JobQueue


@pytest.fixture
def jobs():
    queue = JobQueue()
    yield queue
    queue.close()


@pytest.fixture
def told():
    return SimpleQueue()


def heard(told, count):
    return [told.get(timeout=60) for _ in range(count)]


def saying(name, told):
    def run():
        yield told.put(name)

    return Job(name, run, told.put)


def test_a_job_is_repeated_for_as_long_as_it_asks(jobs, told):
    rests = iter([0, 0, None])

    def run():
        yield told.put("run")
        return next(rests)

    jobs.add(Job("first", run, told.put))
    jobs.add(saying("second", told))
    assert heard(told, 4) == ["run", "run", "run", "second"]


def test_a_paused_job_gives_way_and_goes_on_where_it_was(jobs, told):
    def run():
        jobs.pause("first")
        yield told.put(1)
        yield told.put(2)

    jobs.add(Job("first", run, told.put))
    jobs.add(saying("second", told))
    assert heard(told, 2) == [1, "second"]
    jobs.resume("first")
    assert heard(told, 1) == [2]


@pytest.mark.parametrize("end", [lambda jobs: jobs.cancel("endless"), JobQueue.close])
def test_a_cancelled_job_cleans_up_even_while_paused(jobs, told, end):
    started = Event()

    def run():
        try:
            while True:
                yield started.set()
        finally:
            told.put("saved")

    jobs.add(Job("endless", run, told.put))
    assert started.wait(60)
    jobs.pause("endless")
    end(jobs)
    assert heard(told, 1) == ["saved"]


def test_a_job_that_is_not_due_holds_up_no_other(jobs, told):
    jobs.add(saying("later", told), delay=3600)
    jobs.add(saying("now", told))
    assert heard(told, 1) == ["now"]


def test_only_hurried_jobs_go_on_while_a_key_is_answered(jobs, told):
    with jobs.giving_way():
        jobs.add(saying("scan", told))
        for name in "first", "second":
            jobs.add(saying(name, told))
            jobs.hurry(name, True)
            assert heard(told, 1) == [name]
    assert heard(told, 1) == ["scan"]


def test_errors_are_told_only_unexpected_ones_are_logged_and_a_job_may_try_again(
    jobs, told, caplog
):
    errors, rests = iter([TuiNavError("disk full"), KeyError("oops")]), iter([0, None])

    def run():
        yield
        raise next(errors)

    jobs.add(Job("scan", run, lambda reason: told.put(reason) or next(rests)))
    jobs.add(saying("next", told))
    expected, unexpected, following = heard(told, 3)
    assert (expected, following) == ("disk full", "next")
    assert "KeyError('oops')" in unexpected
    assert [record.exc_info[0] for record in caplog.records] == [KeyError]


@pytest.mark.parametrize(("is_hurried", "order"), [(False, "aabb"), (True, "baba")])
def test_a_patient_job_comes_last_unless_it_is_hurried(jobs, told, is_hurried, order):
    gate = Event()

    def waiting():
        yield told.put("waiting") or gate.wait(60)

    def twice(name):
        yield told.put(name)
        yield told.put(name)

    jobs.add(Job("gate", waiting, told.put))
    heard(told, 1)
    jobs.add(Job("b", lambda: twice("b"), told.put, is_patient=True), delay=60)
    jobs.add(Job("a", lambda: twice("a"), told.put))
    jobs.pause("gate")
    jobs.hurry("b", is_hurried)
    gate.set()
    assert "".join(heard(told, 4)) == order

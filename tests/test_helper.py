import os
import signal
import subprocess
import sys
import textwrap
import threading
import time

import pytest

from steward.support.errors import CancelledError
from steward.support.helper import is_worth_a_helper, started_helper
from steward.support.progress import silent


def total(numbers, progress):
    return sum(numbers)


def endless(_, progress):
    while True:
        progress(str(os.getpid()), 0.5)
        time.sleep(0.01)


def slowly_with_process(number):
    time.sleep(0.005)
    return number, os.getpid()


def fatal_in_a_helper(own_process):
    return "done" if os.getpid() == own_process else os._exit(1)


def exhaust_memory():
    raise MemoryError


class TooLargeToSend:
    def __reduce__(self):
        exhaust_memory()


class TooLargeToReceive:
    def __init__(self, *_):
        pass

    def __reduce__(self):
        return exhaust_memory, ()


def run_script(folder, text):
    (folder / "script").mkdir()
    (script := folder / "script" / "weekly.py").write_text(textwrap.dedent(text))
    return subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True, timeout=60)


def test_both_processes_share_the_work_and_the_results_keep_their_order():
    with started_helper() as helper:
        numbers, processes = zip(*helper.map(slowly_with_process, range(60)), strict=True)
    assert numbers == tuple(range(60))
    assert len(set(processes)) == 2


def test_one_helper_does_several_things_in_turn_even_if_one_is_abandoned():
    with started_helper() as helper:
        assert next(helper.map(abs, range(-1, -50, -1))) == 1
        job = helper.start(total)
        for number in (0, 3, 4):
            job.give(number)
        job.end_input()
        assert job.result(silent) == 7
        assert list(helper.map(len, ["x" * 1_000_000, ""])) == [1_000_000, 0]


def test_an_error_in_the_work_is_raised_here():
    with started_helper() as helper, pytest.raises(ValueError, match="invalid literal"):
        list(helper.map(int, ["one"]))


def test_the_work_of_a_helper_that_dies_is_done_here():
    with started_helper() as helper:
        assert list(helper.map(fatal_in_a_helper, [os.getpid()] * 5)) == ["done"] * 5
        assert helper.start(total).result(silent) is None


def test_a_job_that_lost_an_input_gives_no_result():
    with started_helper() as helper:
        job = helper.start(total)
        for number in (1, TooLargeToSend(), 2):
            job.give(number)
        job.end_input()
        assert job.result(silent) is None


def test_work_whose_reply_is_lost_is_done_here():
    with started_helper() as helper:
        assert list(map(type, helper.map(TooLargeToReceive, range(3)))) == [TooLargeToReceive] * 3
        assert list(helper.map(abs, [-1, -2])) == [1, 2]


def test_while_the_helper_has_a_job_other_work_is_done_here():
    with started_helper() as helper:
        helper.start(endless)
        assert {process for _, process in helper.map(slowly_with_process, range(20))} == {os.getpid()}


def test_there_is_no_helper_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with started_helper() as helper:
        assert helper is None


@pytest.mark.parametrize("printing", ["print('Building')", "print('loaded', end='', flush=True)"])
def test_what_python_prints_as_it_starts_does_no_harm(tmp_path, monkeypatch, printing):
    (tmp_path / "sitecustomize.py").write_text(printing)
    monkeypatch.syspath_prepend(tmp_path)
    with started_helper() as helper:
        ((number, process),) = helper.map(slowly_with_process, [7])
    assert number == 7 and process != os.getpid()


def test_there_is_no_helper_where_none_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with started_helper() as helper:
        assert helper is None


@pytest.mark.skipif(os.name != "posix", reason="signal 0 is POSIX's")
def test_cancelling_ends_the_helper():
    processes = []

    def cancel_once_it_reports(step, done):
        if done:
            processes.append(int(step))
            raise CancelledError

    with pytest.raises(CancelledError), started_helper() as helper:
        helper.start(endless).result(cancel_once_it_reports)
    with pytest.raises(ProcessLookupError):
        os.kill(processes[0], 0)


@pytest.mark.skipif(os.name != "posix", reason="SIGKILL is POSIX's")
def test_the_helper_does_not_outlive_a_killed_program(tmp_path):
    """It is given the script's error stream, so the run ends only when both have gone."""
    ran = run_script(
        tmp_path,
        """
        import os, signal, subprocess
        from steward.support.helper import started_helper

        subprocess.DEVNULL = None
        with started_helper() as helper:
            print(*helper.map(abs, [-1]), flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        """,
    )
    assert (ran.returncode, ran.stdout) == (-signal.SIGKILL, "1\n")


def test_neither_the_users_script_nor_a_file_in_the_current_folder_is_run(tmp_path):
    (tmp_path / "pickle.py").write_text("open('stray', 'w')")
    ran = run_script(
        tmp_path,
        """
        from steward.support.helper import started_helper

        with open("runs", "a") as runs, started_helper() as helper:
            print(*helper.map(abs, [-1]), file=runs)
        """,
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    assert (tmp_path / "runs").read_text() == "1\n" and not (tmp_path / "stray").exists()


@pytest.mark.parametrize(("executable", "is_used"), [("python3.11", True), ("Steward.exe", False), (None, False)])
def test_no_other_program_is_taken_for_python(monkeypatch, executable, is_used):
    monkeypatch.setattr("steward.support.helper.CORES", 2)
    monkeypatch.setattr(sys, "executable", executable)
    assert is_worth_a_helper(1_000_000) == is_used


def test_a_whole_run_needs_no_pandas_which_is_slow_to_load(tmp_path):
    script = """
        import pathlib, sys
        from steward.workspace import jobs

        jobs.demo(pathlib.Path("out"))
        print("pandas" in sys.modules)
    """
    assert run_script(tmp_path, script).stdout == "False\n"

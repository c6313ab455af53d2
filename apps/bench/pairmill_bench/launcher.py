"""Runs one command and writes down what it cost.

    python -I -S launcher.py USAGE_FILE TIMEOUT_SECONDS COMMAND...

Linux starts a child's peak memory at its parent's, so the parent has to be tiny: this file is
run as a script, and imports next to nothing.
"""

import os
import signal
import sys
import time


def launch(usage_file: str, timeout_seconds: float, command: list[str]) -> None:
    start = time.perf_counter()
    pid = os.posix_spawnp(command[0], command, os.environ, setpgroup=0)

    def kill(_signal: int, _frame: object) -> None:
        os.killpg(pid, signal.SIGKILL)

    for reason in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(reason, kill)
    signal.setitimer(signal.ITIMER_REAL, timeout_seconds)
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - start
    seconds_left, _ = signal.setitimer(signal.ITIMER_REAL, 0)

    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    exit_code = os.waitstatus_to_exitcode(status)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    timed_out = seconds_left == 0 and exit_code == -signal.SIGKILL
    with open(usage_file, "w") as out:  # noqa: PTH123 (pathlib would add to the memory floor)
        print(seconds, cpu_seconds, peak_bytes, exit_code, int(timed_out), file=out)


if __name__ == "__main__":
    launch(sys.argv[1], float(sys.argv[2]), sys.argv[3:])

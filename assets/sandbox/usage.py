"""What the student's processes are using now, all together. Needs no cgroup."""

import os
import resource

import linux

TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def reaped_cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def status_of(path: str) -> list[bytes]:
    """The fields of a stat file from the state on, past the name that the program chose."""
    return linux.read(f"{path}/stat").rpartition(b") ")[2].split()


class Usage:
    def __init__(self) -> None:
        self.paths = [f"/proc/{id}" for id in os.listdir("/proc") if id.isdigit() and id != "1"]
        statuses = [fields for fields in map(status_of, self.paths) if fields]
        ticks = sum(int(field) for fields in statuses for field in fields[11:15])
        self.cpu_seconds = reaped_cpu_seconds() + ticks / TICKS_A_SECOND
        self.resident_bytes = sum(int(fields[21]) for fields in statuses) * PAGE_BYTES

    def exceeds_memory(self, most_bytes: int) -> bool:
        segments = linux.read("/proc/sysvipc/shm").splitlines()[1:]
        most_bytes -= sum(int(segment.split()[14]) for segment in segments)
        if self.resident_bytes <= most_bytes or len(self.paths) == 1:
            return self.resident_bytes > most_bytes
        # Forks share pages, which the slower measure counts once.
        rollups = [
            linux.read(f"{path}/smaps_rollup").partition(b"\nPss:")[2] for path in self.paths
        ]
        return sum(int(rollup.split()[0]) for rollup in rollups if rollup) * 1024 > most_bytes

    def wants_a_processor(self) -> bool:
        for path in self.paths:
            try:
                threads = os.listdir(f"{path}/task")
            except (FileNotFoundError, ProcessLookupError):
                continue
            if any(status_of(f"{path}/task/{id}")[:1] in ([b"R"], [b"D"]) for id in threads):
                return True
        return False

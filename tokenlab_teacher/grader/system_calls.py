"""What Landlock leaves open on Linux, closed by a seccomp filter."""

import errno
import socket

import pyseccomp as seccomp

# Through a Unix socket, Docker or the desktop would start any program.
_REFUSED = ["socket"]
# What is stored with these outlives the process, and the next one can read it.
_REFUSED += ["shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl", "semget", "semop"]
_REFUSED += ["semtimedop", "semctl", "mq_open", "mq_unlink", "add_key", "request_key", "keyctl"]

# These could change any file that the teacher owns. Copying a file calls them, so they seem to
# succeed. The numbers are fchmodat2, setxattrat and removexattrat, which are too new for names.
_IGNORED: list[str | int] = ["chmod", "fchmod", "fchmodat", "chown", "fchown", "fchownat", "lchown"]
_IGNORED += ["utime", "utimes", "futimesat", 452, 463, 466]
_IGNORED += [f"{kind}{does}xattr" for kind in ("", "l", "f") for does in ("set", "remove")]
# These could slow the judge down.
_IGNORED += ["setpriority", "ioprio_set", "sched_setaffinity", "sched_setattr", "sched_setparam"]
_IGNORED += ["sched_setscheduler"]
# A process that left its group could outlive the run.
_IGNORED += ["setsid", "setpgid"]


def system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse, ignore = seccomp.ERRNO(errno.EPERM), seccomp.ERRNO(0)
    for name in _REFUSED:
        calls.add_rule(refuse, name)
    for call in _IGNORED:
        calls.add_rule(ignore, call)
    # asyncio needs a pair of streams. A pair of another kind could send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    calls.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))  # another process's limits
    # Path.touch asks with no times, and makes the file only if that fails.
    calls.add_rule(refuse, "utimensat", seccomp.Arg(2, seccomp.EQ, 0))
    calls.add_rule(ignore, "utimensat", seccomp.Arg(2, seccomp.NE, 0))
    return calls

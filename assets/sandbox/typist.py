"""Runs a command, and gives it the input a line at a time, as a person at a terminal would."""

import fcntl
import os
import signal
import sys
import termios
import time

# So that the program has asked its next question by then.
PAUSE_SECONDS = 0.05

reading, writing = os.pipe()
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
if os.fork():
    os.dup2(reading, 0)
    os.execvp(sys.argv[1], sys.argv[1:])
os.close(reading)
for line in sys.stdin.buffer:
    os.write(writing, line.removesuffix(b"\n") + b"\n")
    while any(fcntl.ioctl(writing, termios.FIONREAD, bytes(4))):
        time.sleep(PAUSE_SECONDS / 10)
    time.sleep(PAUSE_SECONDS)

"""Runs the command in its arguments, and ends it when standard input closes.

The system closes a pipe however its holder dies, so no engine outlives a worker or a driver.
This is a script of its own, and imports little because it starts with every command.
"""

import os
import signal
import subprocess
import sys
import threading
import time

GRACE_SECONDS = 5


def end_with_input(child: subprocess.Popen[bytes]) -> None:
    os.read(0, 1)
    # An interrupt first, so that a match ends its players.
    child.send_signal(signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    child.kill()


if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    threading.Thread(target=end_with_input, args=[child], daemon=True).start()
    status = child.wait()
    sys.exit(status if status >= 0 else f"ended by {signal.Signals(-status).name}")

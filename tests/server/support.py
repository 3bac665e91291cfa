import threading
from contextlib import contextmanager

from diacritizer import Diacritizer
from diacritizer.server.listening import Server

SENTENCE = "ذهب الولد إلى المدرسة"


@contextmanager
def running(port=0, tool=None):
    server = Server(tool or Diacritizer(), "127.0.0.1", port)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()

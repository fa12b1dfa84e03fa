"""Writes the specs into the folder named on the command line. `make specs` runs it."""

import sys
from pathlib import Path

from dixit_server.api.specs.documents import DOCUMENTS, rendered

if __name__ == "__main__":
    for name in DOCUMENTS:
        Path(sys.argv[1], name).write_bytes(rendered(name))

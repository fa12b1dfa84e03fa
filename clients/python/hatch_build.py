"""Bundle the protocol with the client, since it is on no index to be depended on."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleProtocol(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # An unpacked sdist has its own copy, and no checkout around it.
        protocol = root / "dixit_protocol"
        if not protocol.is_dir():
            protocol = root.parents[1] / "protocol" / "dixit_protocol"
        build_data["force_include"][str(protocol)] = "dixit_protocol"

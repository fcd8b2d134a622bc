"""Starts the te binary that was installed with this module: `uvx dsh-plugin-te`, `python -m dsh_plugin_te`."""

import os
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    installed = files("dsh-plugin-te") or []
    binary = next((file.locate() for file in installed if file.name in ("te", "te.exe")), None)
    if binary is None or not os.path.exists(binary):
        sys.exit("te: its binary is missing. Install dsh-plugin-te again.")
    command = [os.fspath(binary), *sys.argv[1:]]
    # On Windows, exec would hand the prompt back while te is still running.
    if os.name == "nt":
        try:
            sys.exit(subprocess.call(command))
        except KeyboardInterrupt:
            sys.exit(130)
    os.execv(binary, command)


if __name__ == "__main__":
    main()

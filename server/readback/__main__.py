"""The process's entry point. Start-up and shut-down are most of a command's time."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # The client spells paths in UTF-8 whatever the locale, and a marker must be found there.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Importing makes many objects and no garbage, so early collections only cost time.
    gc.set_threshold(200_000)
    if sys.platform == "win32":
        from readback.admin.former_homes import bring_over_or_exit

        bring_over_or_exit()
    if sys.argv[1:2] == ["serve"]:
        from readback.surfaces.standby import stand_by

        stand_by()
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from readback.surfaces.hooks import main as run
    else:
        from readback.surfaces.cli import main as run
    status = run()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()

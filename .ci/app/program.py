"""What both of the packaged app's programs run: `steward` is the command line, and `steward-app` the window."""

import os
import sys
from pathlib import Path

if sys.platform == "linux":
    # The packager points these at the app's own libraries, on which a browser started from here would fail.
    # This process needs them no more: the loader has read the first, and Qt is also told by its qt.conf.
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")

from steward.support.helper import HELPER_ARGUMENT, serve

if sys.argv[1:] == [HELPER_ARGUMENT]:
    serve()
elif Path(sys.executable).stem.lower() == "steward-app":
    from steward.gui.launch import main

    main()
else:
    from steward.cli import main

    main(prog_name="steward")

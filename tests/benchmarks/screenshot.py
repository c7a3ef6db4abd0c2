"""Retake docs/images/window.png from the demo and the starter model.

QT_SCALE_FACTOR=2 xvfb-run -s "-screen 0 3000x1800x24" python tests/benchmarks/screenshot.py [ROW]
"""

import sys
import tempfile
from pathlib import Path

from window import close, new_desk, use_home

from aphascope.gui import app

if __name__ == "__main__":
    application = app.start_application()
    with tempfile.TemporaryDirectory() as home:
        use_home(Path(home))
        desk = new_desk()
        desk.window.resize(1400, 780)
        desk.choose("demo")
        desk.wait(seconds=600)
        desk.window.opener.open_row(desk.window.library.rows[int(sys.argv[1]) - 1 if sys.argv[1:] else 2])
        desk.wait(seconds=600)
        application.processEvents()
        assert not desk.notices, desk.notices
        desk.window.grab().save(str(Path(__file__).parents[2] / "docs" / "images" / "window.png"))
        close(desk)

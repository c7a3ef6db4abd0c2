"""Kill the window at random moments while it edits and saves: python tests/benchmarks/kills.py [KILLS]"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from editing_victim import kill_repeatedly

if __name__ == "__main__":
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as folder:
        restores, in_save = kill_repeatedly(Path(folder), kills)
    print(f"{kills} kills, no edit lost and no file damaged")
    print(f"{in_save} fell during a save, and {restores} starts restored unsaved edits")

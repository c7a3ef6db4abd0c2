"""Accuracy of the paraphasia rules on the model-labelled cases: python paraphasia_cases.py [tune|test]"""

import sys
from pathlib import Path

from aphascope.engine.formats.table import read_table
from aphascope.engine.paraphasia.rules import classify
from aphascope.engine.phonology.lexicon import Lexicon

cases = read_table(Path(__file__).parents[1] / "engine/paraphasia/cases.tsv", ("target", "response", "type"))
lexicon = Lexicon()
for half in sys.argv[1:] or ("tune", "test"):
    results = [
        (case, classify(case["target"], case["response"], lexicon)) for case in cases if case["half"] == half
    ]
    wrong = [(case, result) for case, result in results if result.type != case["type"]]
    for case, result in wrong:
        print(f"  {case['target']} > {case['response']}: {case['type']}, but got {result}")
    print(f"{half}: {len(results) - len(wrong)} of {len(results)} ({1 - len(wrong) / len(results):.1%})")

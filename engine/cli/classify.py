"""`aphascope classify`: the paraphasia type of one response."""

import argparse
import json
from dataclasses import asdict

from aphascope.engine.paraphasia.rules import classify
from aphascope.engine.phonology.lexicon import Lexicon


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="the word or phrase that was asked for")
    parser.add_argument(
        "response",
        metavar="RESPONSE",
        help='what was said: its spelling (dog), or its phonemes between slashes (/tæt/ or "/T AE T/")',
    )


def run(args: argparse.Namespace) -> None:
    result = classify(args.target, args.response, Lexicon())
    if args.json:
        print(json.dumps(asdict(result)))
    else:
        code = f"  CHAT [* {result.chat_code}]" if result.chat_code else ""
        print(f"{result.type}: {'; '.join(result.reasons)}{code}")

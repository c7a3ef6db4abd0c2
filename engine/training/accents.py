"""How a synthesiser's voice spells the phones, and which words it can say as an American would."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Accent:
    """`spellings` has those that are not the phone in lower case."""

    spellings: dict[str, str]
    lacking: frozenset[str] = frozenset()
    rhotic: bool = True

    def spell(self, phone: str) -> str:
        plain = phone.rstrip("012")
        return self.spellings.get(phone, self.spellings.get(plain, plain.lower()))

    def can_say(self, word: Sequence[str]) -> bool:
        return not any(
            phone.rstrip("012") in self.lacking
            or (not self.rhotic and (phone[:2] == "ER" or (phone == "R" and not after[-1].isdigit())))
            for phone, after in pairwise([*word, "end"])
        )

    def without(self, phones: str) -> "Accent":
        return Accent(self.spellings, self.lacking | set(phones.split()), self.rhotic)


def spelled(pairs: str) -> dict[str, str]:
    return dict(pair.split() for pair in pairs.split(","))


AMERICAN = Accent({"AH0": "ax"})
BRITISH = Accent(
    spelled("AE a,AH uh,AH0 @,AO oo,AW au,AY ai,EH e,EY ei,IH i,IY ii,OW ou,OY oi,UH u,UW uu,HH h"),
    rhotic=False,
)

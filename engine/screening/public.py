"""The public models that screening needs. Importing this does not import torch."""

from aphascope.engine.models.config import Pretrained

BACKBONE = Pretrained(
    "facebook/wav2vec2-base-960h", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156", (6, 9), "d661f3645d694558"
)
LISTENERS = (
    Pretrained("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", (6,), "622631417761717c"),
    Pretrained(
        "openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d", (7, 10, 12), "e1ef1995e5a7d87e"
    ),
)
PUBLIC = [source.public for source in (BACKBONE, *LISTENERS)]

"""The TextGrid as the record of what a person decided.

    record = Record.open(audio, path)  # empty if there is no such file; by default beside the audio
    record.of_other_audio              # the file was made for another recording, and `save` refuses
    record.details                     # aq, channel, settings...; change them with `set_details(aq=62)`
    for trial in record.trials():      # trial.item has the target, the times and the tiers as they stand
        trial.personal                 # a person's work: report `judging.judged(trial, ...)` and leave it
    record.merge(item, model)          # False, and no change, where it would replace a person's work
    record.save()

Analyse each trial over its own span, and with its own target if its status is "new": a person drew it. A
record without trials takes an item of any span. `read_document(path).details.channel` gives the channel
before the audio is opened. A person's transcript is merged like any proposal, and
`corrections.mark_corrected` then makes it theirs.
"""

from aphascope.engine.record.record import ChangedOutside, Record, read_document, textgrid_path
from aphascope.engine.record.trials import Trial

__all__ = ["ChangedOutside", "Record", "Trial", "read_document", "textgrid_path"]

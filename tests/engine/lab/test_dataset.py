from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab import lab_rows, review, say, write_rows

from aphascope.engine.document import operations
from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.lab.dataset import DataProblems, Division, divide
from aphascope.engine.lab.examples import Example, Reading, read_examples


def divided(path, division=None, **options):
    return divide(path, read_examples(path, **options), division or Division())


def problems_of(path, division=None):
    with pytest.raises(DataProblems) as found:
        divided(path, division)
    return found.value.problems


def speakers(side):
    return {example.speaker for example in side}


def test_every_problem_is_listed_at_once(tmp_path):
    rows = lab_rows(tmp_path)
    (tmp_path / rows[0]["file"]).unlink()
    rows[1]["aq"], rows[2]["aq"], rows[3]["said"], rows[4]["speaker"] = 140, -1, "B QQ D", ""
    rows[6]["split"], rows[7]["split"], rows[7]["speaker"] = "train", "Test", "p2"
    rows += [rows[9], rows[10] | {"file": "copy.wav", "speaker": "P0"}]
    (tmp_path / "copy.wav").write_bytes((tmp_path / rows[10]["file"]).read_bytes())
    found = problems_of(write_rows(tmp_path / "lab.csv", rows), Division(words=("house", "Canoe")))
    expected = [
        "'140'",
        "'-1'",
        "bed0.wav",
        "QQ",
        "listed twice",
        "no speaker",
        "is a copy",
        "both sides",
        '"canoe"',
    ]
    assert len(found) == len(expected)
    assert all(text in problem for text, problem in zip(expected, found, strict=True))


def test_one_speaker_and_a_set_that_is_all_test_are_refused(tmp_path):
    assert (
        "only one speaker" in problems_of(write_rows(tmp_path / "a.tsv", lab_rows(tmp_path, speakers=1)))[0]
    )
    tests = write_rows(tmp_path / "b.tsv", [row | {"split": "test"} for row in lab_rows(tmp_path)])
    assert "--resplit" in problems_of(tests)[0]
    assert len(divided(tests, Division(resplit=True)).train) == 6


def test_a_given_test_split_stays_and_a_word_found_only_there_is_noted(tmp_path):
    rows = [row | {"split": "test" if row["speaker"] == "P1" else "train"} for row in lab_rows(tmp_path)]
    rows[3]["target"] = "Canoe"
    dataset = divided(write_rows(tmp_path / "lab.tsv", rows))
    assert speakers(dataset.test) == {"p1"} and len(speakers(dataset.validation)) == 1
    assert dataset.words == ("bed", "cat", "house")
    assert any("no training examples" in note and "canoe" in note for note in dataset.notes)


@given(st.integers(2, 40), st.integers(0, 40), st.floats(0.01, 0.89), st.integers(0, 99))
def test_no_speaker_is_on_two_sides_and_none_that_the_old_model_heard_is_tested(count, heard, share, seed):
    examples = [
        Example(Entry(Path(f"{n}{word}"), word, f"s{n}"), digest=f"{n}{word}")
        for n in range(count)
        for word in ("bed", "cat")
    ]
    known = {f"{n}bed" for n in range(heard)}
    dataset = divide(Path(), Reading(examples), Division(test_share=share, seed=seed), known)
    sides = [speakers(side) for side in (dataset.train, dataset.validation, dataset.test)]
    assert sum(map(len, sides)) == len(set.union(*sides)) == count and sides[0] and sides[1]
    assert not sides[2] & {f"s{n}" for n in range(heard)}
    assert bool(sides[2]) == (count > max(heard, 2))


def test_only_what_a_person_confirmed_is_a_label(tmp_path):
    review(say(tmp_path / "a/confirmed.wav"), "bed", "P EH D", speaker="S1")
    review(say(tmp_path / "a/proposed.wav"), "bed", confirm=False)
    review(say(tmp_path / "b/silent.wav"), "cat", "")
    say(tmp_path / "b/unopened.wav")
    reading = read_examples(tmp_path, speaker_folders=True)
    found = [(one.target, one.said, one.speaker, one.entry.correct) for one in reading.examples]
    assert found == [("bed", ("P", "EH", "D"), "s1", False), ("cat", (), "b", False)]
    assert "2 of 4 recordings" in reading.notes[0] and not reading.problems


def test_each_item_of_a_long_recording_is_an_example_timed_from_its_start(tmp_path):
    path = say(tmp_path / "test.wav", seconds=1.2)
    review(path, "bed")
    review(path, "cat", start=0.6, end=1.1)
    _, second = read_examples(tmp_path).examples
    assert len(second.samples()) == 8000 and second.phones[0].start == pytest.approx(0.05)
    assert len(replace(second, condition="slow").samples()) == pytest.approx(16000, abs=50)


def test_phones_that_a_persons_error_mark_contradicts_are_no_transcript(tmp_path):
    record = review(say(tmp_path / "bed.wav"), "bed")
    operations.place(record.document, "mispronunciations", Interval(0.05, 0.15, "sub B>P"))
    record.save()
    reading = read_examples(tmp_path)
    assert [(one.said, one.phones, one.entry.correct) for one in reading.examples] == [(None, (), False)]
    assert "won't learn" in reading.notes[0]


def test_a_review_comes_before_the_manifest_but_not_for_other_audio(tmp_path):
    manifest = write_rows(tmp_path / "lab.tsv", lab_rows(tmp_path, speakers=1, said=True))
    review(tmp_path / "P0/bed0.wav", "cat", "T AE T")
    assert [one.said[0] for one in read_examples(manifest).examples] == ["T", "K", "HH"]
    assert [one.target for one in read_examples(manifest, reviewed_only=True).examples] == ["cat"]
    say(tmp_path / "P0/bed0.wav", "house")
    assert "another recording" in read_examples(manifest).problems[0]


@pytest.mark.parametrize("table", ["utterances.tsv", "utterances_{}.tsv", "asr_{}.tsv"])
def test_psst_as_it_is_distributed(tmp_path, table):
    release = tmp_path / "psst-data-2022-03-02"
    for split, sessions in {
        "train": ["ACWT02a", "ACWT02b", "elman11a"],
        "valid": ["kurland1a"],
        "test": ["tap3a"],
    }.items():
        rows = []
        for session in sessions:
            for test, word, said in (
                ("BNT", "house", "<sil> HH AW S"),
                ("BNT", "comb", "<spn>"),
                ("BNT", "bench", "B EH N"),
                ("VNT", "cut", "K AH T"),
            ):
                name = f"audio/{test.lower()}/{session}/{session}-{test}01-{word}.wav"
                say(release / split / name)
                row = {"utterance_id": Path(name).stem, "session": session, "test": test, "prompt": word}
                rows.append(
                    row
                    | {
                        "transcript": said,
                        "correctness": "TRUE",
                        "aq_index": 74.6,
                        "duration_frames": 6400,
                        "filename": name,
                    }
                )
        write_rows(release / split / table.format(split), rows)
    for folder in (tmp_path, release):
        dataset = divided(folder)
        assert [speakers(dataset.train), speakers(dataset.test)] == [{"acwt02", "elman11"}, {"tap3"}]
        assert dataset.words == (
            "bench",
            "house",
        )  # nobody answered to the comb, and verbs are not the paper's
        first = dataset.validation[0]
        assert (first.said, first.entry.aq, first.entry.correct) == (("HH", "AW", "S"), 74.6, True)
    assert len(read_examples(release / "train" / table.format("train")).examples) == 12


def test_a_response_that_no_analysis_would_take_is_left_out_with_a_note(tmp_path):
    rows = lab_rows(tmp_path)
    say(tmp_path / rows[0]["file"], seconds=61)
    say(tmp_path / rows[1]["file"], seconds=0.01)
    reading = read_examples(write_rows(tmp_path / "lab.tsv", rows))
    assert (len(reading.examples), len(reading.notes), reading.problems) == (10, 2, [])


def test_only_one_part_may_be_trained(tmp_path):
    manifest = write_rows(tmp_path / "said.tsv", lab_rows(tmp_path, said=True))
    hearing, naming = (divided(manifest, Division(only=part)) for part in ("recogniser", "aqformer"))
    assert (hearing.words, hearing.transcribed, len(naming.words), naming.transcribed) == ((), True, 3, False)
    bare = write_rows(tmp_path / "bare.tsv", lab_rows(tmp_path))
    assert "nothing to learn" in problems_of(bare, Division(only="recogniser"))[0]


def test_a_manifest_may_be_called_utterances(tmp_path):
    assert len(read_examples(write_rows(tmp_path / "utterances.tsv", lab_rows(tmp_path))).examples) == 12

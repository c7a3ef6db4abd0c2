from aphascope.engine.phonology.inventory import parse_phones, parse_words
from aphascope.engine.phonology.profile import Profile
from aphascope.engine.phonology.rates import Comparison
from aphascope.engine.phonology.syllables import syllables

PAIRS = [("K AE T", "T AE T"), ("S K IY <sil> B AE K", "S G IY B AE"), ("AY", "AY S")]
PROFILE = Profile([Comparison(parse_words(reference), parse_phones(heard)) for reference, heard in PAIRS])


def tally(grouping, name):
    return next(one for one in PROFILE.by(grouping) if one.name == name)


def test_errors_are_counted_by_position_out_of_chances():
    k = PROFILE.by("phoneme")[0]
    assert (k.name, k.errors, k.chances) == ("/k/ K", {"initial": 2, "final": 1}, {"initial": 2, "final": 1})
    assert PROFILE.overall().chances == {"initial": 5, "medial": 2, "final": 3}
    assert +PROFILE.additions() == {"final": 1}


def test_a_grouping_counts_only_its_own_kind_of_error():
    assert tally("place", "velar").outcomes == {"alveolar": 1, "omitted": 1}
    assert tally("voicing", "voiceless").outcomes == {"voiced": 1, "omitted": 1}
    assert tally("feature", "[+dorsal]").outcomes == {"−dorsal": 1, "omitted": 1}


def test_another_word_is_no_evidence_on_sounds():
    profile = Profile(
        [Comparison(parse_words("bɛntʃ"), parse_phones(said)) for said in ("soʊfə", "", "dɛntʃ")], naming=True
    )
    assert (profile.left_out, profile.overall().errors) == (2, {"initial": 1})


def test_confusions():
    counts = PROFILE.confusions()
    assert (counts["K", "T"], counts["K", None], counts[None, "S"], counts["AE", "AE"]) == (1, 1, 1, 2)


def test_syllables_take_the_longest_onset():
    spelled = ["".join(sum(one, ())) for one in syllables(parse_phones("ɛkstɹəsɪŋɚ"))]
    assert spelled == ["EHK", "STRAH", "SIHNG", "ER"]

"""How closely pitch, intensity, formants and the spectrogram agree with Praat's, all at standard settings.

Usage: python tests/benchmarks/praat_agreement.py FOLDER...   (takes up to 40 recordings from each)
"""

import sys

import numpy as np
import parselmouth
from scipy.interpolate import RegularGridInterpolator

from aphascope.engine.acoustics.formants import formants
from aphascope.engine.acoustics.intensity import intensity
from aphascope.engine.acoustics.overview import Overview
from aphascope.engine.acoustics.pitch import pitch
from aphascope.engine.formats.audio import find_recordings, open_audio


def differences(audio):
    """Frame by frame, for one recording."""
    samples, rate = audio.read(), audio.rate
    sound = parselmouth.Sound(samples.astype(float), rate)
    praat_pitch = sound.to_pitch()
    theirs, ours = praat_pitch.selected_array["frequency"], pitch(samples, rate).values
    both = (theirs > 0) & (ours > 0)
    loudness = sound.to_intensity().values[0]
    track, burg = formants(samples, rate), sound.to_formant_burg()
    voiced = np.array([praat_pitch.get_value_at_time(time) > 0 for time in track.times])
    resonances = [[burg.get_value_at_time(n, time) for n in (1, 2, 3)] for time in track.times[voiced]]
    return {
        "voicing": ((theirs > 0) != (ours > 0)).astype(float),
        "pitch": np.abs(ours[both] / theirs[both] - 1),
        "intensity": np.abs(intensity(samples, rate).values - loudness)[loudness > 0],
        "formants": np.abs(track.values[voiced, :3] / np.reshape(resonances, (-1, 3)) - 1).ravel(),
        "spectrogram": shade_differences(audio, sound),
    }


def shade_differences(audio, sound):
    """In dB, wherever Praat's picture is not white, with the two pictures' overall levels matched."""
    picture = Overview(audio).spectrogram(0, audio.duration, round(audio.duration * 1000))
    theirs = sound.to_spectrogram(maximum_frequency=min(5000, audio.rate / 2))
    level = 10 * np.log10(theirs.values + 1e-30) + 6 * np.log2(theirs.ys() / 1000 + 1e-9)[:, None]
    rows, columns = picture.pixels.shape
    hertz = np.linspace(picture.bottom, picture.top, 2 * rows + 1)[1::2]
    times = np.linspace(picture.start, picture.end, 2 * columns + 1)[1::2]
    ours = RegularGridInterpolator((hertz, times), picture.pixels * (70 / 255), bounds_error=False)
    gap = (ours(tuple(np.meshgrid(theirs.ys(), theirs.xs(), indexing="ij"))) - level)[
        level > level.max() - 65
    ]
    return np.abs(gap - np.nanmedian(gap))[~np.isnan(gap)]


TOLERANCES = {"voicing": 0.5, "pitch": 0.01, "intensity": 0.1, "formants": 0.02, "spectrogram": 2.0}

if __name__ == "__main__":
    for folder in sys.argv[1:]:
        paths = find_recordings(folder)
        found = [differences(open_audio(path)) for path in paths[:: -(-len(paths) // 40)]]
        print(f"{folder}: {len(found)} recordings")
        for name, tolerance in TOLERANCES.items():
            gaps = np.concatenate([each[name] for each in found])
            print(f"  {name:12} {np.mean(gaps <= tolerance):7.2%} of {len(gaps):,} within {tolerance}")

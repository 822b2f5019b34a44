"""Measure the aligner on the test speakers of ../shared/speech. These are the figures in book/manual/align.md.

python benchmarks/aligner.py                  # everything but music, in a few minutes on one core
python benchmarks/aligner.py pinyin speed     # some parts
python benchmarks/aligner.py --music FOLDER   # also counts the syllables found in your own instrumental music
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
import parselmouth
import soundfile

from tonelib.aligning import align, find_syllables
from tonelib.corpus import RATE, read_audio, read_corpus, read_syllables, spell_pinyin
from tonelib.corpus.pinyin import text_to_pinyin
from tonelib.evaluation import accuracy, paired_gain
from tonelib.recogniser_study import trials
from tonelib.recognising import hear

SHARED = Path(__file__).resolve().parents[2] / "shared"
NEAR = 0.0301  # seconds
MFA = 12.8 * 3600 / 112 / 2  # times real time a core: the Montreal Forced Aligner took 112 s for 12.8 hours on two


@cache
def test_set(corpus):
    recordings = [each for each in read_corpus(SHARED / "speech" / corpus).recordings if each.split == "test"]
    return [(each, read_audio(each.audio).samples, read_syllables(each.textgrid)[0]) for each in recordings]


def partners(given, ours):
    """For each given syllable, the index of ours at the same place in the text, or -1."""
    index = np.full(len(given), -1)
    spelt = ([each.initial + each.final for each in side] for side in (given, ours))
    for _, a, a_end, b, b_end in SequenceMatcher(None, *spelt, autojunk=False).get_opcodes():
        if a_end - a == b_end - b:
            index[a:a_end] = range(b, b_end)
    return index


def errors(given, ours):
    """Seconds between the starts and between the ends of the rhymes; infinite for a syllable that wasn't placed."""
    placed = np.array([*(each[1:3] for each in ours), (np.inf, np.inf)])
    return np.abs(placed[partners(given, ours)] - [each[1:3] for each in given]).ravel()


def report(name, cases):
    gaps, found, hits = [], 0, []
    for text, samples, given in cases:
        gaps += list(errors(given, align(samples, text).syllables))
        alone = find_syllables(samples)
        found += len(alone)
        hits += list(trials.match(given, alone) >= 0)
    print(f"{name}\n  within 30 ms {accuracy(np.array(gaps) < NEAR)}, median {1000 * np.median(gaps):.0f} ms")
    print(f"  audio alone: precision {accuracy(np.arange(found) < sum(hits))}, recall {accuracy(hits)}")


def pinyin():
    agreed = {}
    for recording, _, given in test_set("aishell3"):
        ours = [reading for word in text_to_pinyin(recording.text) for reading in word.readings]
        tones = np.array([*(each.tone for each in ours), 0])[partners(given, ours)]
        same = list(tones == [each.tone for each in given])
        groups = ["all", "the main speaker" if recording.speaker == "SSB0139" else "the other speakers"]
        for group in groups + ["sentences without 什么"] * ("什么" not in recording.text):
            agreed.setdefault(group, []).extend(same)
    for group, same in agreed.items():
        print(f"tones as AISHELL-3's transcribers have them, {group}: {accuracy(same)}")


def boundaries():
    for corpus, sex in (("commonvoice", None), ("aishell3", None), ("aishell3", "female")):
        report(f"{corpus} {sex or ''}", [(r.text, *rest) for r, *rest in test_set(corpus) if sex in (None, r.sex)])


def conditions():
    rng = np.random.default_rng(0)
    some = test_set("commonvoice")[::4] + test_set("aishell3")[::4]
    for condition in ("natural", "noise", "telephone", "room"):
        report(condition, [(r.text, trials.degraded(condition, x, given, rng), given) for r, x, given in some])
    report("60 dB quieter", [(r.text, samples / 1000, given) for r, samples, given in some])
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably(1)")
    child = ("Change gender", 70, 500, 1.3, 320, 1, 1)
    changed = [parselmouth.praat.call(parselmouth.Sound(samples, RATE), *child).values[0] for _, samples, _ in some]
    report("a child's pitch and formants", [(r.text, x, given) for (r, _, given), x in zip(some, changed, strict=True)])
    cut = [samples[int(s.start * RATE) : int(s.end * RATE)] for _, samples, given in some for s in given[-1:]]
    print(f"last syllables cut out, found as one: {accuracy([len(find_syllables(each)) == 1 for each in cut])}")


def long():
    texts, pieces, given, seconds = [], [], [], 0
    for recording, samples, own in test_set("commonvoice"):
        given += [each._replace(**{key: getattr(each, key) + seconds for key in each._fields[:3]}) for each in own]
        texts.append(recording.text)
        pieces.append(samples)
        seconds += len(samples) / RATE
    began = time.process_time()
    report(f"one recording of {seconds / 60:.0f} minutes", [("\n".join(texts), np.concatenate(pieces), given)])
    print(f"  both took {time.process_time() - began:.0f} s")


def misfits():
    cases = test_set("commonvoice") + test_set("aishell3")
    texts = [recording.text for recording, _, _ in cases]
    kinds = {"its own text": texts, "another's": texts[1:] + texts[:1], "half": [t[: len(t) // 2] for t in texts]}
    for kind, tried in kinds.items():
        results = [align(x, text) for (_, x, _), text in zip(cases, tried, strict=True) if text_to_pinyin(text)]
        flagged = [bool(each.doubts) or not each.fits for each in results]
        print(f"{kind}: refused {accuracy([not each.fits for each in results])}, flagged {accuracy(flagged)}")


def samples():
    for recording in read_corpus(SHARED / "samples").recordings:
        given = read_syllables(recording.textgrid)[0]
        if recording.speaker == "by-hand":  # it marks no rhymes, and is in an older pronunciation
            hits = trials.match(given, found := find_syllables(read_audio(recording.audio).samples)) >= 0
            print(f"by-hand: {hits.sum()} of {len(given)} syllables are among the {len(found)} found")
        else:
            text = recording.text or " ".join(spell_pinyin(each.initial, each.final) for each in given)
            report(f"{recording.speaker}/{recording.name}", [(text, read_audio(recording.audio).samples, given)])


def tones():
    for corpus in ("commonvoice", "aishell3"):
        theirs, ours = [], []
        for recording, samples, given in test_set(corpus):
            truth, placed = [each.tone for each in given], align(samples, recording.text).syllables
            theirs += list(hear(samples, given).argmax(axis=1) + 1 == truth)
            ours += list(np.append(hear(samples, placed).argmax(axis=1) + 1, 0)[partners(given, placed)] == truth)
        print(f"{corpus}: given boundaries {accuracy(theirs)}, ours {accuracy(ours)}: {paired_gain(ours, theirs)}")


def speed():
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as folder:
        cases = test_set("commonvoice") * 2
        for index, (recording, samples, _) in enumerate(cases):
            soundfile.write(Path(folder, f"{index}.wav"), samples, RATE)
            Path(folder, f"{index}.lab").write_text(recording.text, encoding="utf-8")
        command = [Path(sys.executable).with_name("tonelib"), "align", folder, "--out", folder, "--workers", "1"]
        before = used()
        subprocess.run(command, check=True, capture_output=True)
        rate = sum(len(samples) for _, samples, _ in cases) / RATE / (used() - before)
    print(f"tonelib align, in processor time: {rate:.0f}x real time a core, {rate / MFA:.1f}x the reported {MFA:.0f}x")


def music(folder):
    excerpts = [read_audio(each.audio).samples[: 60 * RATE] for each in read_corpus(folder).recordings]
    found, minutes = sum(len(find_syllables(each)) for each in excerpts), sum(map(len, excerpts)) / RATE / 60
    print(f"{found} syllables in {minutes:.0f} minutes of music")


if __name__ == "__main__":
    parts = (pinyin, boundaries, conditions, long, misfits, samples, tones, speed)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=", ".join(part.__name__ for part in parts))
    parser.add_argument("--music", type=Path)
    asked = parser.parse_args()
    for name in asked.parts or [part.__name__ for part in parts]:
        {part.__name__: part for part in parts}[name]()
    if asked.music:
        music(asked.music)

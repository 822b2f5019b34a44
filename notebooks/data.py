# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The speech

# %%
from tonelib.errors import NotEnoughData
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import speech_figures, tables
from tonelib.rhyme_study.study import Study

# %% tags=["parameters"]
corpus = default.corpus
second_corpus = default.second_corpus
tiers = default.tiers
workers = default.workers
cluster = default.cluster
pitch_floor = default.pitch_floor
pitch_ceiling = default.pitch_ceiling
pitch_step_ms = default.pitch_step_ms
pitch_tracker = default.pitch_tracker
window_ms = default.window_ms
tapers = default.tapers
time_bandwidth = default.time_bandwidth
band_width = default.band_width
train_speaker = default.train_speaker
train_stories = default.train_stories
same_speaker_stories = default.same_speaker_stories
heldout_speaker = default.heldout_speaker
heldout_stories = default.heldout_stories
test_speaker = default.test_speaker
test_stories = default.test_stories

# %%
page = Page(globals())
study = Study(page.params)
own_corpus, speakers = bool(page.params.corpus), study.labels["speaker"].nunique()

# %%
page.say(
    "size",
    "The studies rest on **{syllables:,} syllables** in {sentences:,} sentences, from {speakers:,} {people}.",
    "exact",
    syllables=len(study.labels),
    sentences=len(study.measurements.sentences),
    speakers=speakers,
    people="speaker" if speakers == 1 else "speakers",
)

# %%
page.say(
    "source",
    "The speech is the corpus given to this run, and not the licensed broadcast news of the 2006 paper."
    if own_corpus
    else """The paper's corpus, broadcast news from TDT2, is licensed. Ours is Common Voice: volunteers who read
    sentences from Wikipedia into their own microphones. The paper trained on a woman and tested on a man, while
    nearly all our speakers are men. So this part tests the method from one ordinary reader to another, and says
    nothing about newsreaders.""",
)

# %% [markdown]
# ## What a recording shows
#
# The study measures only the **rhyme**: the syllable less its initial consonant. {numref}`fig-recording` shows the
# three things that are tracked through it. Pitch has gaps where the voice stops or creaks, and the study draws
# straight lines across them.

# %%
page.figure(
    "recording",
    speech_figures.recording(study),
    "The start of one sentence. Each rhyme is shaded in the colour of its tone.",
    "Pitch, intensity and band energies over time, with the syllables named in pinyin above.",
)

# %% [markdown]
# ## The five tones
#
# Running speech seldom has the textbook's shapes, because each syllable starts where the last one left off.
# {numref}`fig-contours` averages that away. You can [hear these contours and explore them](listen).

# %%
contours = tables.contours(study)
page.figure(
    "contours",
    speech_figures.mean_contours(study, contours),
    "Mean pitch through the rhyme. Thin lines are single speakers of the main corpus.",
    "Five panels of mean pitch contours, one a tone.",
    contours.groupby(study.labels["tone"]).mean(),
    "measured",
)

# %% [markdown]
# ## The four sets
#
# The classifier learns from the **training** set. The **heldout** set guides feature selection. The two test sets,
# a **new speaker** and fresh speech from the **training speaker**, guide nothing. A *story* stands in for the paper's
# news story: a run of one speaker's sentences, within which features are normalised.

# %%
try:
    page.table("sets", tables.table_1(study), "The paper's Table 1: each set's tones (%) and size.", "exact")
    if study.split.automatic:
        page.say("automatic", "The default speakers or stories don't fit here, so tonelib chose those above.")
except NotEnoughData as need:
    page.say("need", "{need}", "exact", need=str(need))

# %%
page.table("speakers", tables.speakers(study), "The speakers.", "measured", digits=0)

# %% [markdown]
# ## How far to trust the labels

# %%
page.say(
    "labels",
    """Tones and boundaries come from the corpus's TextGrids or, where it has only text, are model-labelled by
    tonelib's aligner and dictionary. Any error in them lowers every accuracy in this book."""
    if own_corpus
    else """All boundaries are model-labelled, by a Montreal Forced Aligner model that ignores tone. The corpus's own
    notes put its median error at 12 to 15 ms, and its rhymes about 20 ms short. The Common Voice tones are what the
    text calls for, from a dictionary and sandhi rules, not what a listener heard. Those notes report that the same
    procedure agrees with the human transcribers of AISHELL-3 on 94.2% of syllables. Readers also misread, and have
    accents. So about one label in twenty is wrong, and no recogniser can score much above 95% against them.""",
)

# %%
page.table("label-checks", tables.label_checks(study), "Very short rhymes, and tones changed by sandhi.", "exact")

# %%
problems = study.measurements.problems
page.say(
    "problems",
    """Syllables left out for want of a tone: {unknown:,}. Problems met while measuring: {problems:,}.
    The fingerprint of the labels is {digest}.""",
    "exact",
    unknown=len(study.measurements.labels) - len(study.labels),
    problems=len(problems),
    digest=tables.label_digest(study),
)
if len(problems):
    page.table("problem-list", problems.reset_index(drop=True), "What was skipped, and why.", "exact", digits=2)

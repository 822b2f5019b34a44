# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From rhyme to features

# %%
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import figures, speech_figures, tables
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
n_points = default.n_points
band_range = default.band_range
normalise_by = default.normalise_by
feature_groups = default.feature_groups

# %%
page = Page(globals())
study = Study(page.params)
separation = tables.separation(study)

# %%
page.say(
    "best",
    """Each rhyme becomes **{count} features**. Taken alone, the one that parts the training speaker's tones best is
    *{best}*: tone explains {explained:.0f}% of its variance. For the median feature, it explains {median:.0f}%.""",
    "measured",
    count=len(study.about),
    best=separation.index[0],
    explained=separation["explained"].iloc[0],
    median=separation["explained"].median(),
)

# %% [markdown]
# ## One rhyme
#
# Three **cues** are read at every millisecond of the rhyme: log pitch (`pit`), intensity (`int`) and the intensity
# above 2 kHz (`int>2k`). {numref}`fig-one-rhyme` shows what is kept of each. `pit 2:6` is the second of six evenly
# spaced points, and `D(pit) 2:5` is the step from it to the third. `mean`, `med`, `max`, `min`, `stdv` and `range`
# summarise the whole track, and `grad` and `icpt` are its line of best fit. Most are taken again after subtracting
# the cue's value at the `-start` or the `-mid`dle of the rhyme.
#
# A **band** such as `int(6500)`, the energy around 6500 Hz, gives only a mean and a line. The last two features are
# the rhyme's `duration` and its `# voiced` pitch frames.

# %%
page.figure(
    "one-rhyme",
    speech_figures.rhyme_to_features(study),
    "The three cues and one band through a single rhyme (shaded), and what the features keep of them.",
    "Four tracks, each with evenly spaced points, a mean and a line of best fit.",
)

# %%
page.table("feature-groups", tables.feature_groups(study), "How many features each group has.", "exact")

# %% [markdown]
# ## Which features part the tones
#
# {numref}`fig-separation` looks at one feature at a time, in the training set only. A feature that shows nothing
# here may still help beside others; [selection](selection) tests that.

# %%
page.figure(
    "separation",
    figures.separation(separation, study.about),
    "The features of each group that tone explains best, and where each tone lies on them.",
    "Bars of explained variance beside each tone's mean, for the best features of each group.",
    separation,
    "measured",
)

# %%
page.figure(
    "scatter",
    figures.scatter(study, tables.telling_pair(study)),
    "Training rhymes on the best feature and on the one that adds most to it. Grey points are the other tones.",
    "Five scatter plots of the same two features, each with one tone coloured.",
)

# %% [markdown]
# ## Method
#
# The paper gives neither its pitch settings nor its tapers, so ours are parameters.

# %%
page.say(
    "method",
    """Pitch is sought between {floor:g} and {ceiling:g} Hz by the tracker *{tracker}*, and intensity is Praat's.
    Band energies are in dB, in bands {width} Hz wide, from {tapers} Slepian tapers (NW = {nw:g}) on a {window:g} ms
    window every 5 ms. Each feature is z-scored within its {unit}, without regard to tone.""",
    "exact",
    floor=page.params.pitch_floor,
    ceiling=page.params.pitch_ceiling,
    tracker=page.params.pitch_tracker,
    width=page.params.band_width,
    tapers=page.params.tapers,
    nw=page.params.time_bandwidth,
    window=page.params.window_ms,
    unit=page.params.normalise_by,
)

# %% [markdown]
# The paper also normalises each cue before it takes features. That changes nothing once the features are normalised,
# so we leave it out. Subtracting a constant doesn't change `stdv` or `range`, so their `-start` and `-mid` forms are
# copies; we keep them, as the paper does. A band above a recording's bandwidth is missing, and the classifier sees
# it as average.

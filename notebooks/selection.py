# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Selecting features

# %%
import numpy as np

from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import figures, paper, tables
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
seed = default.seed
kernel = default.kernel
c_grid = default.c_grid
gamma_grid = default.gamma_grid
pass1 = default.pass1

# %%
page = Page(globals())
study = Study(page.params)
importance, selected = tables.importance(study), study.subsets["selected"]

# %%
page.say(
    "chosen",
    """Greedy selection keeps **{kept} of {count} features**, and {shared} of them are among the paper's {theirs}.
    The most important is *{top}*, worth {worth:.1f} points on the heldout set. The paper's was *{their_top}*,
    worth {their_worth:.1f}.""",
    "path",
    finding=True,
    kept=len(selected),
    count=len(importance),
    shared=len(set(selected) & set(study.subsets.get("FeatSel", []))),
    theirs=len(paper.FEATSEL),
    top=importance.index[0],
    worth=importance["importance"].iloc[0],
    their_top=paper.IMPORTANCE.index[0],
    their_worth=paper.IMPORTANCE["importance"].iloc[0],
)

# %% [markdown]
# ## A first ranking
#
# Linear SVMs, one for each pair of tones, give every feature a weight. Features are ranked by their mean absolute
# weight, and by their largest, and the two ranks are averaged.

# %%
page.say(
    "ranking",
    "The heldout set chooses log₂ c = {c:g} for these SVMs. The ranking begins: {first}.",
    c=np.log2(study.selection["ranking"]["c"].iloc[0]),
    first=", ".join(importance["linear rank"].nsmallest(6).index),
)

# %% [markdown]
# ## Three passes
#
# The first pass goes down the ranking, and keeps a feature if heldout accuracy rises. The second offers the refused
# features again. The third tries dropping each kept feature, from the bottom of the ranking up. Every trial in
# {numref}`fig-passes` trains the whole [classifier](classifier) afresh, with the γ and c tuned on all features.

# %%
trace = study.selection["trace"]
page.figure(
    "passes",
    figures.passes(trace),
    "Heldout accuracy at each trial. The line follows the set that is kept.",
    "Accuracy against trial number, with the kept trials marked and the three passes labelled.",
    trace,
    "path",
)

# %%
page.say(
    "passes-method",
    """The passes end at {accuracy:.1f}% on the heldout set, a figure that hundreds of looks at that set can flatter.
    As printed, the paper's first pass compares a trial with the one just before it, kept or not. That keeps far more
    features than the paper ends with, so the default compares it with the best so far. This run has `pass1` = {rule}.
    """,
    "selected",
    accuracy=trace.loc[trace["kept"], "accuracy"].iloc[-1],
    rule=page.params.pass1,
)

# %% [markdown]
# ## Importance
#
# A selected feature's importance is the heldout accuracy lost without it. Any other feature's is the accuracy gained
# by adding it. {numref}`fig-importance` shows them all. Selection stops where single changes do harm, so most of
# the rest are negative by construction; [the replication](replication) measures how much of this is noise.

# %%
page.figure(
    "importance",
    figures.importance(importance, study.about),
    "The importance of every feature, by group. Gold bars are selected features.",
    "Two bar charts of importance over all features, ours above the paper's.",
    importance["importance"],
    "selected",
)

# %%
page.table(
    "importances",
    importance,
    "The paper's Tables 3 and 4: importance in points, ours and theirs. Choose a heading to sort.",
    "path",
)

# %% [markdown]
# The paper gives exact copies different importances (`int stdv` and `int stdv-start` are a point apart),
# presumably because LIBSVM draws new folds for its sigmoids each time. Our folds follow the seed, so
# equal sets score equally.
#
# ## Which tone each feature serves

# %%
effects = tables.tone_effects(study)
page.figure(
    "tone-effects",
    figures.tone_effects(effects),
    "Heldout accuracy (points) that each tone loses without each selected feature.",
    "A shaded table of selected features by tone.",
    effects,
    "path",
)

# %% [markdown]
# ## Is the set optimal?
#
# The paper found its set *first-order optimal*: no single addition or removal raised heldout accuracy. Three passes
# don't guarantee that, so we test it.

# %%
better = tables.improvements(study)
page.say(
    "optimal",
    "Ours is **not** first-order optimal. Single changes that raise it: {changes}, by at most {most:.1f} points."
    if len(better)
    else "Ours is first-order optimal too.",
    "path",
    changes=len(better),
    most=better.max(),
)

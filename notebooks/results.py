# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Results

# %%
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import figures, paper, tables
from tonelib.rhyme_study.study import Study
from tonelib.splits import NEW, SAME
from tonelib.style import effects_figure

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
retune = default.retune

# %%
page = Page(globals())
study = Study(page.params)
theirs = paper.TABLE_5["accuracy"]

# %%
page.say(
    "all-features",
    """With all {count} features, the 2006 method scores **{new}** on a new speaker, and {same} on the training
    speaker. The paper reported {their_new:.1f}% and {their_same:.1f}%.""",
    finding=True,
    count=len(study.about),
    new=study.accuracy(NEW, "all"),
    same=study.accuracy(SAME, "all"),
    their_new=theirs[NEW, "all"],
    their_same=theirs[SAME, "all"],
)

# %%
new, same = study.gain(NEW, "selected"), study.gain(SAME, "selected")
page.say(
    "selection",
    """The paper found that selection helps on a new speaker and hurts on the training speaker. Here it
    **{new_word}** on the new speaker, {new}, and **{same_word}** on the training speaker, {same}.""",
    "selected",
    new=new,
    same=same,
    new_word=new.word("helps", "hurts", "makes no clear difference"),
    same_word=same.word("helps", "hurts", "makes no clear difference"),
)

# %%
page.say(
    "majority",
    """Always answering the training set's commonest tone would score {new} on the new speaker, and {same} on the
    training speaker.""",
    new=study.accuracy(NEW, "majority"),
    same=study.accuracy(SAME, "majority"),
)

# %% [markdown]
# These intervals count syllables, so they speak only of these speakers. Whether a difference holds for speakers in
# general is the question of [the replication](replication).
#
# ## All features against the selected ones
#
# In the paper's rows of {numref}`tab-table-2`, the selected set is its own, FeatSel. The paper gives no intervals;
# we work them out from its counts.

# %%
table_2 = tables.table_5(study, ["all", "selected"])
page.table("table-2", table_2, "The paper's Table 2: accuracy (%) by tone and overall.", "path")

# %% [markdown]
# ## The paper's own subsets
#
# FeatSel is the set that the paper's selection chose. Related is the larger set that its authors made from it by
# hand, filling in families of features. Neither was chosen on our speech, so for them the heldout set is one more
# test. With another N or other bands, each feature is replaced by the nearest one that exists.

# %%
everything = tables.table_5(study, list(study.subsets))
page.figure(
    "against-paper",
    figures.against_paper(everything),
    "Overall accuracy with 95% intervals, ours and the paper's.",
    "Three panels of accuracies with intervals, one a test set.",
    table_2["accuracy"],
    "selected",
)

# %%
table_5 = tables.table_5(study, ["all", "FeatSel", "Related", "majority"])
page.table("table-5", table_5, "The paper's Table 5: accuracy (%) by tone and overall, for the fixed sets.")

# %%
gains = tables.gains(study)
page.figure(
    "gains",
    effects_figure(gains, "gain over all features (points)"),
    "What each subset gains over all features on the same syllables, with paired 95% intervals.",
    "Gains with intervals, for each subset and test set.",
    gains,
    "selected",
)

# %%
page.say(
    "tuning",
    "γ and c are tuned afresh for each subset."
    if page.params.retune
    else """γ and c are tuned once, on all features, as the paper seems to do. That suits a small set less well;
    the parameter `retune` tunes them for each set.""",
)

# %% [markdown]
# ## Which tones are confused

# %%
confusions = tables.confusions(study)
page.figure(
    "confusions",
    figures.confusions(confusions),
    "How each tone is heard (% of its row).",
    "Four confusion matrices: two test sets, with all and with selected features.",
    confusions,
    "path",
)

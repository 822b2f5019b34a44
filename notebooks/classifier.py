# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The classifier

# %%
import numpy as np

from tonelib.evaluation import accuracy
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import figures, tables
from tonelib.rhyme_study.study import Study
from tonelib.splits import HELDOUT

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

# %%
page = Page(globals())
study = Study(page.params)
model, heldout = study.model, study.speech(HELDOUT)

# %%
page.say(
    "tuned",
    "Cross-validation on the training set chooses **log₂ c = {c:.3g}**"
    + (" and **log₂ γ = {gamma:.3g}**" if model.kernel == "rbf" else " for the linear kernel")
    + ", where it scores {folds:.1f}%. With all features, that classifier scores {heldout} on the heldout set.",
    c=np.log2(model.C),
    gamma=np.log2(model.gamma),
    folds=study.grid["accuracy"].iloc[0],
    heldout=accuracy(model.predict(heldout.X) == heldout.y),
)

# %% [markdown]
# ## Choosing γ and c
#
# The penalty c sets how hard an SVM tries to get every training rhyme right. The RBF kernel's γ sets how near two
# rhymes must be to count as alike. The training set is cut in three at random, and each third is classified in turn
# by a model trained on the other two ({numref}`fig-grid`).

# %%
grid = tables.grid(study)
page.figure(
    "grid",
    figures.grid(grid),
    "Accuracy (%) in 3-fold cross-validation on the training set, with all features. The best cell is framed.",
    "A shaded grid of accuracies, by c and gamma.",
    grid,
)

# %% [markdown]
# ## From ten SVMs to five probabilities
#
# 1. One SVM is trained for each pair of tones: ten, for five tones. A rhyme's weight is the inverse of its tone's
#    share of the training set, so that the rare neutral tone is not ignored.
# 2. Each SVM's score becomes a probability through a sigmoid {cite:p}`platt2000`, fitted on scores from a 5-fold
#    split. This fit is unweighted, so it gives the commoner tones back some of their advantage.
# 3. The pairs' probabilities are coupled into one for each tone {cite:p}`wu2004`. The most probable tone is the
#    answer.
#
# This is what LIBSVM {cite:p}`chang2011` does with `-b 1`, and LIBSVM solves each SVM here. The test suite holds
# `tonelib.classifier.PairwiseSVC` to LIBSVM's own probabilities, within the spread of its random folds.
# {numref}`fig-reliability` shows how well the probabilities carry over to the heldout set.

# %%
calibration = tables.calibration(study)
page.figure(
    "reliability",
    figures.calibration(calibration),
    "Heldout rhymes in six equal groups, with 95% intervals. Points under the line mean overconfidence.",
    "Accuracy against stated probability, beside the diagonal.",
    calibration,
    "selected",
)

# %% [markdown]
# scikit-learn's `SVC` answers by counting the pairs' votes instead, which is not the same classifier.

# %%
votes = tables.voted(study, HELDOUT)
page.say(
    "votes",
    "Votes give another answer on {differ:.1f}% of heldout rhymes, and score {votes}.",
    differ=100 * np.mean(votes != model.predict(heldout.X)),
    votes=accuracy(votes == heldout.y),
)

# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The report's claims

# %%
from tonelib.context_study import claims, figures, written
from tonelib.context_study.study import ContextStudy
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.style import effects_figure

# %% tags=["parameters"]
corpus = default.corpus
second_corpus = default.second_corpus
tiers = default.tiers
workers = default.workers
cluster = default.cluster
seed = default.seed
pitch_floor = default.pitch_floor
pitch_ceiling = default.pitch_ceiling
pitch_step_ms = default.pitch_step_ms
pitch_tracker = default.pitch_tracker
window_ms = default.window_ms
tapers = default.tapers
time_bandwidth = default.time_bandwidth
band_width = default.band_width
panel_stories = default.panel_stories
context_train_speakers = default.context_train_speakers
context_test_speakers = default.context_test_speakers
context_left_out_speakers = default.context_left_out_speakers
context_syllables = default.context_syllables
context_c = default.context_c
context_gamma = default.context_gamma
max_iterations = default.max_iterations
class_tones = default.class_tones
pitch_thresholds = default.pitch_thresholds
pause_ms = default.pause_ms

# %%
page = Page(globals())
study = ContextStudy(page.params)
outcomes = claims.ablations(study, study.model)
table = claims.judged(study, outcomes)

# %%
page.say(
    "context-verdict-count",
    """Of {claims} claims that the report makes about features and confusions, **{holds} held, {fails} failed and
    {undecided} stayed undecided** on this speech.""",
    "selected",
    finding=True,
    **claims.tally(table),
)

# %%
page.say(
    "context-verdict-list",
    "Held: {holds}. Failed: {fails}.",
    holds=claims.listed(table, "holds"),
    fails=claims.listed(table, "fails"),
)

# %% [markdown]
# A claim that fails here may still be true of the report's own corpus.
#
# ## Each claim

# %%
page.figure(
    "context-verdicts",
    effects_figure(table, "effect in the direction claimed (points)"),
    "Each claim's effect, with its 95% interval. An effect to the right of the line agrees with the report.",
    "One effect with its interval for each claim, marked as holding, failing or undecided.",
    table.loc[table["solver"] == "converged", ["effect", "lower", "upper"]],
)

# %%
page.table("context-claims", table, "Each claim's effect (points) in the direction claimed.", "selected")

# %% [markdown]
# ## Do the claims depend on the tuning?
#
# What a feature is worth depends on the classifier. We repeat each test with the C and γ that
# [a grid search](context_ideas) finds on the training speakers.

# %%
tuned = claims.judged(study, claims.ablations(study, study.tuned_model))
page.say(
    "context-verdicts-tuned",
    """With C = {c:g} and γ = {gamma:.2g}, {holds} held, {fails} failed and {undecided} stayed undecided. Effects that
    are clear in one SVM and have the opposite sign in the other: {turned}.""",
    "path",
    c=study.tuned_model.C,
    gamma=study.tuned_model.gamma,
    turned=claims.turned(table, tuned),
    **claims.tally(tuned),
)

# %%
page.table("context-claims-tuned", tuned.iloc[:, :-1], "The same effects (points) in the tuned SVM.", "selected")

# %% [markdown]
# ## Which classes are confused

# %%
confusions = written.confusions(study)
page.figure(
    "context-confusions",
    figures.confusions(confusions),
    "How each class is heard by the study as written (% of its row).",
    "Confusion matrices of six classes, one for each group of speakers.",
    confusions[study.main.name],
    "selected",
)

# %% [markdown]
# ## Method
#
# A claim about features is tested against the report's best subset. We take the features out if they are in it, put
# them in if they are not, and train again. The effect is the change in plain accuracy on the same syllables.
#
# The report gives no measure for its two claims about confusion, so these are ours:
#
# - *Neutral is confused with every tone* if even the tone that it is least often heard as takes more than 5% of neutral
#   syllables. The effect is the excess over 5%.
# - *Tones 2 and 3 are confused* if each is heard as the other more often than in the other pairs of full tones. The
#   effect is the difference between the mean rates. Class 33 is left out.

# %%
page.say(
    "context-claims-method",
    """The claims are tested on the {who}. Each effect is averaged over the test set's {units}, and its interval
    resamples them. There is one training set, so the intervals leave out the luck of its draw.""",
    "exact",
    who=study.main.name,
    units=outcomes.units,
)

# %% [markdown]
# A claim holds if its effect is shown to be above zero, and fails if it is shown to be below one point. Verdicts are
# corrected for testing many claims at once {cite:p}`holm1979`, and intervals are not. So a claim can stay undecided
# though its interval misses zero. A claim has "no data" if the test set has under 30 syllables of its tone, or if
# its features change nothing, as word length can't without a word tier.

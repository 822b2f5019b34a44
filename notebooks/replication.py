# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does it replicate?

# %%
import pandas as pd

from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.replication import claims, figures, tables
from tonelib.replication.design import EDGE
from tonelib.replication.replication import Replication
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
n_points = default.n_points
band_range = default.band_range
normalise_by = default.normalise_by
feature_groups = default.feature_groups
seed = default.seed
kernel = default.kernel
c_grid = default.c_grid
gamma_grid = default.gamma_grid
pass1 = default.pass1
draws = default.draws
panel_stories = default.panel_stories

# %%
page = Page(globals())
run = Replication(page.params)
judged = claims.judge(run)
conclusions = claims.conclusions(judged)

# %%
page.say(
    "tally",
    """We ran the 2006 protocol {draws} times over {speakers} speakers, and split the paper's conclusions into
    {count} claims: **{holds} hold, {fails} fail and {undecided} stay undecided**.""",
    "selected",
    finding=True,
    draws=len(run.draws),
    speakers=len(run.speakers),
    count=len(conclusions),
    **{verdict: int((conclusions["verdict"] == verdict).sum()) for verdict in ("holds", "fails", "undecided")},
)

# %%
page.figure(
    "verdicts",
    figures.verdicts(conclusions),
    """The 2006 paper's conclusions, each as an effect with a 95% interval over speakers. A gain that is not clear, and
    is surely under one point, fails. The axis shrinks past ±2.""",
    "One interval for each conclusion, marked as holding, failing or undecided.",
)

# %% [markdown]
# ## The verdicts
#
# {numref}`tab-claims` splits the paper's compound claims, and adds the tests that it suggested and didn't run. Each
# effect is signed so that a claim of a gain wants it positive. For "doesn't help" and "does no harm", it is the gain
# or the harm that the claim denies. [The rule](#the-rule) is at the end of this page.

# %%
page.table("claims", judged, "Each claim, our effect in points, and the verdict.", "selected", links="figure")

# %% [markdown]
# ## A new speaker
#
# Every cell of {numref}`fig-matrix` is tested on stories that no model trained on, so the diagonal is fair. A pale
# column is a speaker whom everyone finds hard. The paper tested its two conditions on two different people, which
# mixes that with the cost of being new. We compare within a column.

# %%
page.say(
    "gap",
    "On a speaker's own speech, their own model differs from another speaker's by **{gap}**.",
    gap=tables.speaker_gap(run),
)
page.figure(
    "matrix",
    figures.matrix(run.matrix),
    "Accuracy (%) with all features on each speaker's last two stories. Framed cells train and test on one speaker.",
    "A shaded matrix of training speakers by test speakers.",
    run.matrix,
)

# %% [markdown]
# ## Selection
#
# The paper seems to keep the γ and c that it tuned on all features. With fewer features, the same γ makes the
# RBF kernel broader, so we also retune for each subset.

# %%
plain, retuned = run.gain("selected", "all"), run.gain("selected, retuned", "all")
page.say(
    "selection",
    "On new speakers selection **{word}**: {plain}. Retuned, it {retuned_word}: {retuned}.",
    "selected",
    plain=plain,
    retuned=retuned,
    word=plain.word("helps", "hurts", "makes no clear difference"),
    retuned_word=retuned.word("helps", "hurts", "makes no clear difference"),
)
page.figure(
    "subsets",
    effects_figure(claims.labelled(judged, "subsets")),
    "The claims about subsets, with 95% intervals.",
    "Effects with intervals for the claims about selection.",
)

# %%
page.table("subset-accuracy", tables.subsets(run), "Mean accuracy (%) over the draws.", "selected")

# %% [markdown]
# The heldout set is looked at hundreds of times, so it may overrate whatever is chosen ({numref}`fig-flattery`).

# %%
page.say(
    "flattered",
    "Selection's gain on the heldout set, less its gain on new speakers, is {gap}.",
    "selected",
    gap=tables.flattered_by(run),
)
flattery = tables.flattery(run)
page.figure(
    "flattery",
    effects_figure(flattery, "gain of the selected set over all features (points)"),
    "The same selected sets, judged on three kinds of speech.",
    "Three gains with intervals.",
    flattery,
    "selected",
)

# %%
stability = tables.stability(run)
page.say(
    "overlap",
    """A draw selects {size:.0f} features on average, and shares {overlap:.0f}% of them with another draw. Features
    chosen at least once: {ever}. In more than half of the draws: {often}.""",
    "path",
    size=stability["draws that chose it"].sum() / len(run.draws),
    overlap=tables.overlap(run),
    ever=int((stability["draws that chose it"] > 0).sum()),
    often=", ".join(stability.index[stability["draws that chose it"] > len(run.draws) / 2]) or "none",
)
page.figure(
    "stability",
    figures.stability(stability, len(run.draws)),
    "The features chosen most often. Gold ones are in the paper's FeatSel.",
    "A bar for each of the most often selected features.",
    stability,
    "path",
)

# %% [markdown]
# How large must an importance be to mean anything? In each draw we offered the selected set features of pure noise,
# and scored them as the paper scores real ones ({numref}`fig-noise`).

# %%
importances = tables.importances(run)
spread = pd.DataFrame({name: values.quantile([0.025, 0.5, 0.975]) for name, values in importances.items()})
page.say(
    "noise-range",
    """95% of the noise features have an importance between **{lowest:+.1f} and {highest:+.1f} points**. Two real
    features that differ by less than that range can't be ranked from one run.""",
    "selected",
    lowest=spread.iloc[0, 0],
    highest=spread.iloc[-1, 0],
)
page.figure(
    "noise",
    figures.noise_floor(importances),
    "Importances of noise and of real features, over all draws.",
    "Three overlaid histograms of importance.",
    spread,
    "selected",
)

# %% [markdown]
# ## Intensity and length
#
# From here on, each effect changes one family of features in Related, the set that the paper recommends. So it is
# the worth of that family *beside the others*: two features that say the same thing can both come out as worthless.

# %%
page.figure(
    "families",
    effects_figure(claims.labelled(judged, "families")),
    "The claims about intensity, length and the lesser summaries, on new speakers.",
    "Effects with intervals for the claims about intensity and length.",
    claims.labelled(judged, "families"),
)

# %% [markdown]
# ## The bands, and the fricative detector
#
# The paper's most useful feature was the energy near 6500 Hz, where a vowel has little. Its authors suspected that
# it picks up the hiss of neighbouring consonants. If so, it should predict their manner, lose its worth when the
# rhyme's edges are cut off, and gain when the edges are pushed into the consonants.

# %%
worth, areas = run.gain("6500 as given", "no 6500"), tables.manner(run)
page.say(
    "fricative",
    "These recordings don't reach 6500 Hz."
    if areas.isna().all(axis=None)
    else """The band tells whether a fricative or affricate stands before the rhyme with an area under the ROC curve of
    {before:.0f}%, and after it with {after:.0f}%; chance is 50%. For tone it **{word}**: {worth}. With {edge:.0f} ms
    trimmed from each edge its worth is {trimmed}.""",
    before=areas["before"].mean(),
    after=areas["after"].mean(),
    word=worth.word("is of some use", "does harm", "has no clear worth"),
    worth=worth,
    edge=1000 * EDGE,
    trimmed=run.gain("6500 trimmed", "no 6500"),
)
by_band = tables.manner_by_band(run)
page.figure(
    "manner",
    figures.manner(by_band),
    "Each band's mean over the rhyme as a detector of fricatives and affricates. The 6500 Hz band is shaded.",
    "Area under the ROC curve against frequency, for the consonant before and the one after.",
    by_band,
    "measured",
)

# %%
page.figure(
    "bands",
    effects_figure(claims.labelled(judged, "bands")),
    "The claims about bands, on new speakers. In 6b, the rival is the heldout set's favourite in FeatSel.",
    "Effects with intervals for the claims about bands.",
    claims.labelled(judged, "bands"),
)

# %% [markdown]
# ## Pitch, phrases and neighbours
#
# Pitch drifts down through a phrase, so a late high tone can lie below an early low one. The paper predicted that
# height would become useful once that was corrected. We fit a line to the rhymes' heights in each stretch between
# pauses, and subtract it. For context, we add the first, mean and last pitch of the rhymes on either side, and
# whether a pause is there instead. Neither uses a tone label.

# %%
height, correction = run.gain("Related, retuned", "no height"), run.gain("corrected height", "Related, retuned")
page.say(
    "height",
    """The worth of uncorrected height is {height}. Correcting it for the phrase {word}: {correction}. The worth of the
    neighbours' pitch is {neighbours}.""",
    height=height,
    correction=correction,
    word=correction.word("adds to that", "does harm", "makes no clear difference"),
    neighbours=run.gain("with neighbours", "Related, retuned"),
)
page.figure(
    "pitch",
    effects_figure(claims.labelled(judged, "pitch")),
    "The claims about pitch, on new speakers. In 8a to 8c, the named features replace all of Related's pitch.",
    "Effects with intervals for the claims about pitch.",
    claims.labelled(judged, "pitch"),
)

# %% [markdown]
# ## Which tones are hard
#
# The paper calls rise and fall *contour* tones, and high and low *level* ones. A classifier also favours the tones
# that it sees most, so the right of {numref}`fig-tones` trains on equally many rhymes of each.

# %%
by_tone = tables.tones(run)
page.figure(
    "tones",
    figures.tones(by_tone),
    "How often each tone of a new speaker is recognised, with all features.",
    "Two bar charts of accuracy by tone, with intervals.",
    by_tone,
)

# %% [markdown]
# ## Another corpus, and less speech

# %%
page.say(
    "second-corpus",
    "Set `second_corpus` to test these models on another corpus, a speaker at a time."
    if not run.outsiders[0]
    else "Each draw's models are also tested on the second corpus"
    + ("." if page.params.second_corpus else ", AISHELL-3: studio speech, with tones from human transcribers.")
    + " For a single speaker, the interval covers only the draws, and says nothing of their sex in general.",
)
page.table("corpora", tables.across_corpora(run), "Accuracy (%) within and across corpora.", "selected")

# %% [markdown]
# Every feature is a z-score, so the method needs some of a speaker's speech before it can hear any of it.
# {numref}`fig-normalisation` cuts the test speech into runs, and normalises each run by itself.

# %%
normalisation = tables.normalisation(run)
curve = normalisation.loc["same corpus", "accuracy"]
page.say(
    "enough",
    """Accuracy is {first:.1f}% with runs of {shortest} syllables, and at best {best:.1f}%. It comes within a point of
    that at **{enough} syllables**.""",
    "selected",
    first=curve.iloc[0],
    shortest=curve.index[0],
    best=curve.max(),
    enough=(curve >= curve.max() - 1).idxmax(),
)
page.figure(
    "normalisation",
    figures.normalisation(normalisation),
    "Accuracy with all features by how much speech is normalised together. Short voices stand at their median.",
    "Accuracy against the number of syllables normalised together.",
    normalisation,
)

# %% [markdown]
# ## More speech or more speakers?

# %%
curves = tables.learning_curves(run)
page.figure(
    "learning",
    figures.learning_curves(curves),
    "Learning curves for Related. Left: one speaker's speech, then several pooled. Right: the same amount, shared out.",
    "Accuracy against training syllables, and against training speakers.",
    curves,
)

# %% [markdown]
# ## What we would use
#
# Half of the speakers choose among whole families of features; *context* is the corrected height and the neighbours.
# The other half, who had no say, train and test the choice.

# %%
advice = tables.recommend(run)
if advice:
    page.say(
        "advice",
        """Of the sets that we tried, we recommend **{name}** ({count} features). On speakers who didn't choose it, it
        differs from all {total} local features by {gain}.""",
        "selected",
        name=advice.name,
        count=len(advice.features),
        total=len(run.material.sets["all"]),
        gain=advice.gain,
    )
    page.table("candidates", advice.table, "Accuracy (%) of each candidate in the two halves.", "selected")
    page.table("recommended", pd.DataFrame({"feature": advice.features}), "The recommended features.", "path")
else:
    page.say("advice", "Choosing on one half of the speakers and scoring on the other needs more speakers or draws.")

# %% [markdown]
# ## The rule
#
# The speakers stand in a shuffled ring. In each **draw** one of them trains, the next is held out, and all the others
# test. Tuning and selection are done afresh every time. Changes to Related use the γ and c tuned for it in that draw,
# with γ scaled to the number of features.
#
# An effect is a mean over pairs of training and test speakers. Its standard error comes from resampling both
# {cite:p}`owen2007`, never syllables, and its interval from Student's *t*.
#
# - A claim of a gain **holds** if the effect is above zero. If not, it **fails** if the effect is below one point.
# - "Doesn't help" and "does no harm" **hold** if the effect is below one point. If not, they **fail** if it is
#   above zero.
# - "Much harder" holds above five points, and fails below.
# - Anything else is **undecided**, as is a claim about features that the parameters leave out.
#
# "Above" and "below" are one-sided tests at 2.5%, corrected over all the claims by Holm's method {cite:p}`holm1979`.
# The intervals shown are not corrected, so one can exclude zero while its claim stays undecided. For 6c and 6d the
# effect is the area under the ROC curve less 50.
#
# A claim that fails here may still be true of the paper's newsreaders. What fails is its reach to other speech.

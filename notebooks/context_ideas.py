# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What the report left for later

# %%
from tonelib.context_study import damage, figures
from tonelib.context_study.ideas import CONTEXT, CREAK, HMM, PROBABILITIES, RHYME, TUNED, UNION, Ideas
from tonelib.context_study.study import WRITTEN, ContextStudy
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
least_voicing_ms = default.least_voicing_ms
n_points = default.n_points
band_range = default.band_range
normalise_by = default.normalise_by
feature_groups = default.feature_groups

# %%
page = Page(globals())
study = ContextStudy(page.params)
ideas = Ideas(study)
ranking, after = ideas.ranking, ideas.after_tuning

# %%
page.say(
    "context-ideas-count",
    """Of {tried} ideas that the report left untried, **{helped} clearly helped** and {harmed} clearly harmed. The
    first in rank is {best}: {gain}. With the SVM tuned, {still} of the {keeping} ideas that keep it showed a
    clear gain.""",
    "selected",
    finding=True,
    tried=len(ranking),
    helped=(ranking["lower"] > 0).sum(),
    harmed=(ranking["upper"] < 0).sum(),
    still=(after["lower"] > 0).sum(),
    keeping=len(after),
    best=ranking.index[0],
    gain=ideas.alone.gain(ranking.index[0]),
)

# %%
page.figure(
    "context-ideas",
    effects_figure(ranking, "gain over the study as written (points)"),
    "What each idea gains by itself, on the same test syllables, with paired 95% intervals.",
    "Ideas ranked by their gain in accuracy, each with an interval.",
    ideas.reproducible(),
)

# %%
caption = f"Plain accuracy (%) and gain (points) over the study as written, which scores {ideas.alone.accuracy()}."
page.table("context-ranking", ranking, caption, "selected")

# %%
page.say(
    "context-ideas-method",
    """The ideas are tried on the {who}. Each gain is averaged over the test set's {units}, and its interval
    resamples them. The intervals are not corrected for trying many ideas.""",
    "exact",
    who=study.main.name,
    units=ideas.alone.units,
)

# %% [markdown]
# Each idea changes one thing in the study as written:
#
# - **Nearest neighbour.** A syllable takes the class of the nearest training syllable.
# - **Maximum entropy.** Multinomial logistic regression takes the SVM's place.
# - **Linear, quadratic model.** Ridge regression on the features, or on their squares and products too.
# - **Grid search.** C and γ come from cross-validation on the training set.
# - **Neutral tone first.** Logistic regression on the six low bands picks out neutral tones, at the threshold that best
#   balances misses and false alarms in training. An SVM trained without them names the four tones and 33.
# - **HMM over the tones.** A hidden Markov model weighs the SVM's probabilities by which class tends to follow which.
# - **Creak and open quotient.** Adds H1–H2, cepstral peak prominence and periodicity, over the rhyme and its middle
#   half.
# - **Polynomial contour.** Adds the four coefficients of a cubic fitted to pitch.
# - **Second-half slope.** Adds the line fitted to pitch in the syllable's second half.
# - **Intensity.** Adds its mean, maximum, minimum, spread and slope.
# - **Pitch by another tracker.** Praat's autocorrelation (`praat`), its cross-correlation (`praat-cc`), or the neural
#   `swiftf0`.
#
# ## Tuning
#
# The search starts with a grid that steps by factors of 100. It then looks around the best point twice, by factors of
# 10 and of about 3. Each point is scored by 3-fold cross-validation on the training set, and the points run in
# parallel. The report suggests a grid from 10⁻¹⁵ to 10¹⁵; ours is narrower, to save time. For the same reason, its fits
# get a fifth of the usual iterations, so those with a large C may be unfinished.

# %%
page.figure(
    "context-search",
    figures.searches(ideas.searches(), (page.params.context_c, page.params.context_gamma)),
    "The points that the search tried, smaller in each round. With several folds, this is the first.",
    "Points in the plane of C and gamma, shaded by accuracy, with the best one circled.",
)

# %%
caption = "What the search finds in each fold, its accuracy (%), and its gain (points) over the study as written."
page.table("context-tuning", ideas.tuning(), caption, "selected")

# %% [markdown]
# A badly tuned SVM can gain from almost any change. So we try again each idea that keeps the SVM, with the C and γ
# that the search found.

# %%
page.say(
    "context-after-tuning",
    "The tuned SVM scores {accuracy}. Ideas that clearly help it: **{helping}**.",
    "selected",
    accuracy=ideas.tuned.accuracy(TUNED),
    helping="; ".join(after.index[after["lower"] > 0]) or "none",
)

# %%
page.table("context-tuned-ideas", after, "Plain accuracy (%) and gain (points) over the tuned SVM.", "selected")

# %% [markdown]
# ## Did the ideas do what they were meant to?

# %%
page.say(
    "context-neutral",
    """**The neutral tone.** The test set has {said:,} neutral syllables. The study as written calls {called:,}
    syllables neutral, {right:,} of them rightly. The classifier on band energy alone calls {gated:,} neutral,
    {gated_right:,} of them rightly.""",
    "path",
    **ideas.neutral_counts(),
)

# %%
page.say(
    "context-creak",
    """**Creak.** Its measures were meant to find the third tone. They change accuracy on that tone by {alone}, or by
    {tuned} in the tuned SVM."""
    if (ideas.alone.labels["said"] == 3).any()
    else "**Creak.** Its measures were meant to find the third tone, and the test set has none.",
    "selected",
    alone=ideas.alone.gain(CREAK, WRITTEN, of=3),
    tuned=ideas.tuned.gain(CREAK, TUNED, of=3),
)

# %%
page.say(
    "context-hmm",
    """**The HMM.** It changes two things. Taking the most probable class in place of a vote is worth {probabilities}.
    The order of the tones then adds {order}.""",
    ideas.alone.kind,
    probabilities=ideas.alone.gain(PROBABILITIES),
    order=ideas.alone.gain(HMM, PROBABILITIES),
)

# %% [markdown]
# ## Two ideas that stand apart
#
# One changes which syllables are scored, and the other needs damaged annotation. Neither can be ranked with the rest.
#
# ### Scoring only voiced syllables

# %%
voiced = ideas.voiced_only()
page.say(
    "context-voiced",
    """Some studies score only syllables with enough voicing {{cite:p}}`levow2005`. Asking for {least:g} ms drops
    **{dropped:,}** of {n:,} test syllables ({share:.1%}), and takes accuracy from {before:.1f}% to {after:.1f}%. The
    report expected such a rule to drop most of its corpus.""",
    ideas.alone.kind,
    least=page.params.least_voicing_ms,
    dropped=voiced["n"]["dropped"],
    n=voiced["n"]["all"],
    share=voiced["n"]["dropped"] / voiced["n"]["all"],
    before=voiced["accuracy"]["all"],
    after=voiced["accuracy"]["kept"],
)

# %%
page.table("context-voicing", voiced, "Accuracy (%) of the study as written, and syllables by class.", "selected")

# %% [markdown]
# ### Word tiers that disagree
#
# In CASS, the pinyin of the word tier often differs from that of the syllable tier. The authors gave up on word
# features for a third of their tracks. tonelib can match the two by edit distance instead. To test that, we write out
# each sentence's words in pinyin, and leave out, replace or add syllables at random. Real slips are less random.

# %%
if damage.has_words(study):
    recovery, damaged = damage.recovery(study), damage.outcomes(study)
    page.say(
        "context-damage",
        """When {disagree:.0f}% of sentences disagree, giving up on them leaves {giving_up:.1f}% of syllables in the
        right word. Edit distance puts **{matching:.1f}%** there. That changes tone accuracy by {gain}.""",
        damaged.kind,
        **dict(zip(("disagree", "giving_up", "matching"), recovery.iloc[1], strict=True)),
        gain=damaged.gain(damage.MATCHING, damage.GIVING_UP),
    )
    page.table(
        "context-recovery", recovery, "Words recovered from damaged tiers. All figures are percentages.", "measured"
    )
else:
    page.say("context-damage", "This test needs a word tier in the test speakers' TextGrids, and they have none.")

# %% [markdown]
# ## Both studies' features
#
# The 2006 study looked closely at one rhyme. This one looks more loosely at three syllables. Here both sets of features
# meet the same split, six classes and SVM. Each set is scaled to z-scores, and gets its own small search for C and γ.
# The 51 also know a syllable's place in its word and sentence, which comes from the annotation and not from sound.
# The last row adds creak, the polynomial, the second-half slope and intensity to the 51.

# %%
both = ideas.both_studies
added, instead = both.gain(UNION, RHYME), both.gain(CONTEXT, RHYME)
page.say(
    "context-both",
    """Adding the second study's features, which take in a syllable's neighbours, to those of 2006 **{word}**:
    {added}. Together they get {together} of six classes right.""",
    "selected",
    finding=True,
    word=added.word("helps", "hurts", "makes no clear difference"),
    added=added,
    together=both.accuracy(UNION),
)

# %%
page.say(
    "context-instead",
    "By themselves, they are {word} the 2006 features: {instead}.",
    "selected",
    word=instead.word("better than", "worse than", "not clearly better or worse than"),
    instead=instead,
)

# %%
caption = f"Plain accuracy (%) on {len(both.labels):,} syllables, and gain (points) over the 2006 study's features."
page.table("context-both-studies", ideas.both_studies_table(), caption, "selected")

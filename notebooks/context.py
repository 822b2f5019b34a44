# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The report, as written

# %%
from tonelib.context_study import figures, octaves, paper, written
from tonelib.context_study.study import WRITTEN, ContextStudy
from tonelib.parameters import default
from tonelib.publishing.page import Page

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
context_gammas = default.context_gammas

# %%
page = Page(globals())
study = ContextStudy(page.params)
outcomes = study.run({})

# %%
page.say(
    "context-as-written",
    """A second study's method, which also looks at a syllable's neighbours, gets **{plain}** of six tone classes right
    for {who} that it has not heard. Always answering the commonest class gets {majority:.1f}%.""",
    outcomes.kind,
    finding=True,
    plain=outcomes.accuracy(),
    who=study.main.name,
    majority=outcomes.accuracy("majority").accuracy,
)

# %% [markdown]
# That study is a report on tone detection in spontaneous Mandarin. Its authors gave a support vector machine (SVM)
# 51 features of each syllable and its context, and left a long list of ideas untried. This chapter rebuilds their
# method. The next [tests their claims](context_claims), and the last [tries their ideas](context_ideas).

# %%
page.say(
    "context-speech",
    """**This run is on your corpus, not on the report's.** The report used CASS, a licensed corpus of spontaneous
    speech, and got {men}% for men and {women}% for women. Compare accuracies only if your speech is of that kind."""
    if page.params.corpus
    else """**Our speech is read aloud, and the report's was spontaneous.** Its corpus, CASS, is licensed, and we have
    no open one like it. Its accuracies, {men}% for men and {women}% for women, can't be compared with ours: a higher
    figure here does not mean a better method. If you hold spontaneous speech with TextGrids, run
    `tonelib build --part context --corpus DIR`.""",
    "exact",
    **paper.ACCURACY["plain"],
)

# %% [markdown]
# ## Accuracy
#
# The classes are the four tones, the neutral tone and "33": a third tone before another, which is usually said as a
# second tone. *Plain* accuracy asks for the exact class. *Permissive* accuracy also accepts 33 for tone 2 or 3, and
# either of those for 33.
#
# "As written" means the report's best subset of features, in an SVM with a radial kernel. Its section 3.3 then
# contradicts that subset: it calls duration useful, and word length and the fitted line harmful. We try both.

# %%
subsets = written.subsets(study)
caption = "Accuracy (%) on new speakers. The interval is for plain accuracy. The report's is plain / permissive."
page.table("context-accuracy", subsets, caption, written.kind_of(subsets))

# %%
second = written.left_out(study)
page.say(
    "context-left-out",
    """The result for the {name} is **exploratory**. There are {speakers} of them, with {syllables:,} syllables in all.
    They are tested in {folds} folds, each by an SVM trained on the rest."""
    if second
    else "A result for the other sex needs two more speakers of that sex, with 100 syllables or more each.",
    "exact",
    **second,
)

# %% [markdown]
# These intervals count syllables, so they speak only of these speakers. Speech, boundaries and tone labels are those of
# [the first part](data), with the same limits.

# %%
ranges = octaves.ranges(study)
page.figure(
    "context-sentence",
    figures.sentence(study, outcomes.heard[WRITTEN], ranges),
    "The start of one test sentence, chosen for its variety of tones. Colour is the tone as spoken; 5 is neutral.",
    "A pitch track over its syllables, with the class said and the class heard above each.",
)

# %% [markdown]
# ## Kernels and γ
#
# γ sets how near two syllables must be to count as alike. With a very large γ no syllable is like any other, and the
# SVM answers with the commonest class. The report gives its table for women only.

# %%
gammas = written.gammas(study)
caption = f"Accuracy (%) against γ, with the best subset and C = {paper.GAMMA_TABLE_C:,.0f}."
page.table("context-gamma", gammas, caption, written.kind_of(gammas))

# %%
linear = written.linear_kernel(study)
page.say(
    "context-linear-kernel",
    """The report found the radial kernel better than the linear one. Here a linear kernel with C = {c:g} is
    **{word}** the study as written: {gain}. The solver is stopped after {cap:,} iterations. A fit that had not
    converged by then is marked "capped", here and in the next chapters. Its accuracy is that of an unfinished fit.""",
    linear.kind,
    c=written.MILD_C,
    gain=linear.gain,
    word=linear.gain.word("better than", "worse than", "not clearly different from"),
    cap=page.params.max_iterations,
)

# %%
page.table("context-linear", linear.table, "Accuracy (%) with a linear kernel and the best subset.", "path")

# %% [markdown]
# ## Speaking rate
#
# The report blames fast speech for much of its trouble. In read speech, rate is the nearest evidence of what
# spontaneous speech would cost. It is weak evidence: that speech also has reductions, hesitations and noise.

# %%
change, faster = written.rate_effect(outcomes)
page.say(
    "context-rate-effect",
    """A speaker's fastest third of speech is **{word}** their slowest third: {change}. The two differ by {faster:.1f}
    syllables a second."""
    if faster > 0
    else "Comparing rates within a speaker needs two test speakers, or two stories of one, each of several sentences.",
    outcomes.kind,
    change=change,
    word=change.word("easier than", "harder than", "not clearly harder or easier than"),
    faster=faster,
)

# %%
pooled = written.by_rate(outcomes)
page.figure(
    "context-rate",
    figures.rate(pooled, written.by_speaker_and_rate(outcomes)),
    """Accuracy against the rate of a syllable's sentence, pauses aside. Left: all test speech in six parts, with 95%
    intervals; this view mixes rate with speaker. Right: each speaker's speech in three parts.""",
    "Two panels of accuracy against speaking rate: pooled, and a line a speaker.",
    pooled,
    outcomes.kind,
)

# %% [markdown]
# ## Pitch thresholds
#
# A pitch tracker sometimes reports half or twice the true pitch. The report's authors cut such frames off with two
# thresholds a speaker. They set these by hand, and call it the hardest part of their work.

# %%
removed, gain = octaves.removed(study), octaves.gain(study)
page.say(
    "context-octaves",
    """Thresholds found automatically remove **{share:.0f}%** of {errors:,} octave errors, and {cost:.1f}% of the
    frames that a second tracker confirms. They change accuracy by {gain}.""",
    "selected",
    share=removed["removed (%)"]["octave errors"],
    errors=removed["before"]["octave errors"],
    cost=removed["removed (%)"]["confirmed frames"],
    gain=gain,
)

# %%
page.figure(
    "context-sorted-pitch",
    figures.sorted_pitch(study, ranges),
    """Every voiced frame of a speaker, sorted by pitch. Frames beyond the dashed thresholds are removed. The speakers
    who lose most are on the left, and those who lose least on the right.""",
    "Sorted pitch for several speakers: a smooth middle, with steep ends cut off by two thresholds.",
)

# %%
page.table(
    "context-octave-errors",
    removed,
    "Pitch frames before and after the thresholds.",
    "measured",
)

# %%
page.say(
    "context-octave-method",
    """We have no true pitch to judge by. An *octave error* is a frame more than nine semitones from a second tracker,
    {second}, which can itself be wrong. A *jump* is a step that large from one frame to the next. A *confirmed* frame
    is within a semitone of the second tracker.""",
    "exact",
    second=octaves.second_opinion(page.params.pitch_tracker),
)

# %% [markdown]
# We describe a speaker's log pitch as one normal curve, a copy of it an octave down, a copy an octave up
# {cite:p}`sonmez1997`, and some even noise. The thresholds lie where the main curve stops being the likelier source.
# No labels are needed. True creak is cut off too, when it falls that low. To set a speaker's thresholds by hand, give
# `-p pitch_thresholds anna=120-400`.

# %%
page.table("context-thresholds", ranges, "Each speaker's thresholds (Hz), and the voiced frames removed.", "measured")

# %% [markdown]
# ## Method

# %%
page.say(
    "context-method",
    """The SVM has C = {c:g} and γ = {gamma:g}, no class weights, and features scaled to run from 0 to 1 on the
    training set; the report names no scaling. The classes other than 33 take the {tones} tone. Of the {sandhi:,}
    syllables in class 33, {rising:,} are labelled as spoken with a second tone. Without a tier of citation tones, class
    33 holds only the syllables that are annotated as two third tones in a row.""",
    "exact",
    c=page.params.context_c,
    gamma=page.params.context_gamma,
    tones=page.params.class_tones,
    **written.sandhi_counts(study),
)

# %% [markdown]
# Unless parameters name the speakers, the main group is the corpus's commoner sex, or men in a tie. Five in eight of
# them are drawn at random to train, in equal shares of whole sentences, and the rest test. A speaker of undeclared sex
# is judged by median pitch. A speaker needs 100 syllables. If eight or more have `panel_stories` stories, only those
# take part.

# %%
page.table("context-split", written.split(study), "Who trains and who tests, with syllables of each class.", "exact")

# %% [markdown]
# The features describe whole syllables, where the 2006 study took rhymes. `tonelib features --set context` writes them.
#
# - **Pitch** is a logarithm, as a z-score within the speaker. Duration and band energies are z-scores too. A test
#   speaker's own speech sets that scale, without its labels.
# - **The fitted line** runs from the syllable's first frame with pitch to its last. Its slope is the whole change.
# - **A syllable without pitch** takes it from a straight line between the frames on either side.
# - **Past a sentence's edge** lies an imagined syllable: unvoiced, and level at the speaker's mean pitch.
# - **Distortions** are coughs, laughs and the like, from a tier that marks them. Without such a tier, a pause of
#   `pause_ms` inside a sentence stands in.
# - **Positions** and voicing are percentages. Sentence length counts in fives, from 0 to 3. Without a word tier, each
#   syllable is a word.

# %%
caption = "The 51 features under the report's numbers, with their mean and spread in the training set."
page.table("context-features", written.feature_list(study), caption, "measured", digits=2)

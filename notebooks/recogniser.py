# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A recogniser for new speakers

# %%
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.recogniser_study import figures, tables

# %% tags=["parameters"]
workers = default.workers
cluster = default.cluster

# %%
page = Page(globals())
answers = tables.stored()
test, corpora = answers.test, dict(list(answers.test.groupby("corpus")))

# %%
page.say(
    "headline",
    """On speakers that it has never heard, tonelib's recogniser names **{volunteers}** of the tones in Common Voice
    and **{studio}** in AISHELL-3. It follows a swapped pitch contour {follows:.1f}% of the time.""",
    "exact",
    finding=True,
    volunteers=tables.score(corpora["Common Voice"]),
    studio=tables.score(corpora["AISHELL-3"]),
    follows=tables.following(test).accuracy,
)

# %% [markdown]
# This is the model behind [`tonelib label`](../book/manual/label.md). It is given audio and the times of the
# syllables, and no text. Two networks listen. One hears only pitch, loudness and timing. The other starts from
# Whisper-tiny, hears everything, and knows many words. A referee joins their answers where they agree, and goes by
# pitch where they don't. The [model card](../book/model-card.md) says how it is built and trained.
#
# The chapter reads a stored answer for each syllable, so it needs no audio, and stays the same whichever corpus the
# book is built on. The test speakers never trained, tuned or chose anything. Intervals treat syllables as
# independent, so they speak of these speakers; {numref}`fig-recogniser-speakers` shows how much speakers differ.

# %%
page.table(
    "recogniser-targets",
    tables.targets(answers),
    "The targets, set before training. Losses, finding and calibration are those of the worse corpus.",
    "exact",
    digits=2,
)

# %% [markdown]
# ## From 2006 to now
#
# Each rung of {numref}`fig-recogniser-ladder` is scored on the same syllables, with the same boundaries. All learn
# from the training split. The rungs with an SVM also normalise over a run of the speaker's sentences, while tonelib
# hears one sentence alone.
# The figure marked *quoted* comes from the project's baseline, on the same syllables, and was not run again here.

# %%
ladder = tables.ladder(answers)
page.figure(
    "recogniser-ladder",
    figures.accuracies(ladder),
    "Five-way accuracy on unseen speakers. About one Common Voice label in twenty is itself wrong.",
    "Accuracy of each system with its interval, on Common Voice and on AISHELL-3.",
)
page.say(
    "lead",
    "Against the best peer, that is {volunteers:+.1f} points on Common Voice and {studio:+.1f} on AISHELL-3.",
    "exact",
    volunteers=tables.lead(ladder)["Common Voice"],
    studio=tables.lead(ladder)["AISHELL-3"],
)
page.table("recogniser-peers", ladder, "Accuracy, macro-F1 and recall of the neutral tone (%).", "exact")

# %% [markdown]
# ## Does it hear the tone, or guess the word?
#
# A model trained on correct speech can learn that *zhongguo* is 1-2, and would then miss a learner's slip. To test
# this, Praat's PSOLA gives each test sentence the pitch of another by the same speaker, rhyme for rhyme, at ten points
# a rhyme. Words, durations and voice quality stay. Neutral tones are left out on both sides; rhymes with no voicing
# are kept, though no contour can be heard on them.
#
# There are two controls. A contour lent by the *same* tone shows what is lost when a contour merely moves to another
# syllable. A rhyme given its *own* contour shows what resynthesis itself costs.
#
# A learner may slip on one syllable only, which is harder to notice than a sentence gone wrong. So in a further test,
# one rhyme of each sentence takes the other tone's contour, and the rest keep their own.

# %%
page.table("recogniser-resynthesis", tables.resynthesis(answers), "The resynthesis test (%).", "exact")

# %% [markdown]
# Knowing the word helps on correct speech and misleads on a slip, so the two aims pull apart. The referee is fitted on
# the development speakers, with and without swaps, so it learns when to go by pitch alone. That catches a sentence gone
# wrong. One slip in a good sentence is caught only if pitch has a large *say* in the joint answer too, and
# {numref}`fig-recogniser-trade-off` varies that say. The sound listener alone is a model that was never taught a swap.

# %%
trade = {"development speakers": tables.trade_off(answers, "dev"), "test speakers": tables.trade_off(answers, "test")}
chosen = f"{answers.recipes['referee']['say']:.0%} say"
page.figure(
    "recogniser-trade-off",
    figures.trade_off(trade, chosen),
    "From the sound listener alone, through referees that give pitch ever more say, to the pitch listener alone.",
    "Accuracy on natural speech against how often a swapped contour is followed.",
    trade,
    "exact",
)
price = trade["test speakers"].loc[chosen] - trade["test speakers"].loc["no slips expected"]
page.say(
    "price",
    """The shipped referee gives pitch a {chosen}. Against one that expects no slips, that changes natural accuracy on
    the test speakers by {natural:+.1f} points, following by {follows:+.1f}, and following one slip by {slip:+.1f}.
    The pitch listener alone follows {ceiling:.1f}% of swapped contours.""",
    "exact",
    chosen=chosen,
    natural=price["natural"],
    follows=price["follows"],
    slip=price["follows one slip"],
    ceiling=trade["test speakers"].loc["pitch alone", "follows"],
)
page.table("recogniser-swaps", trade["test speakers"], "The same systems on the test speakers (%).", "exact")

# %% [markdown]
# The test and the training use the same kind of resynthesis, so a model might trust pitch only when it detects PSOLA.
# Here the referee hears no audio, and the sound listener's resyntheses never contradict their sentences. The pitch
# listener could still learn to discount timing and loudness in resynthesised speech. Real slips are the better
# evidence, and the OMPAL corpus has a few. Its sentences are labelled here from their text, as a user would.

# %%
page.table("recogniser-learners", tables.learners(answers), "Syllables heard with the tone of the text (%).", "exact")
page.table(
    "recogniser-slips", tables.slips(answers), "Each slip that OMPAL's raters marked: too few for a rate.", digits=2
)

# %% [markdown]
# ## What each part is worth

# %%
page.say(
    "schedule",
    """Each variant is trained once, on {short:.0f} hours of excerpts where the shipped listeners had {pitch:.0f}
    (pitch) and {sound:.0f} (sound). So the table shows what helps early in training, which may not be what helps at
    its end, and its intervals leave out the luck of the seed.""",
    "exact",
    short=tables.hours(answers, "pitch-short"),
    pitch=tables.hours(answers, "pitch"),
    sound=tables.hours(answers, "sound"),
)
page.table(
    "recogniser-ablations",
    tables.ablations(answers),
    "Each listener alone (%), and the change on natural speech.",
    "exact",
)

# %% [markdown]
# ## Where it errs

# %%
page.figure(
    "recogniser-confusions",
    figures.confusions(test),
    "For each labelled tone, the percentage heard as each tone.",
    "Two confusion matrices of five tones.",
)
page.table("recogniser-tones", tables.by(test, "corpus", "tone"), "Accuracy by tone (%).", "exact")
page.table("recogniser-contexts", tables.by_context(test), "Accuracy by context, both corpora (%).", "exact")

# %%
speakers = tables.by_speaker(test)
page.figure(
    "recogniser-speakers",
    figures.accuracies(speakers),
    "Accuracy for each test speaker with at least 100 syllables.",
    "Accuracy of each speaker with its interval.",
    speakers,
    "exact",
)

# %% [markdown]
# Nearly all the running speech in training is men's. AISHELL-3 has both sexes in one studio, though one man speaks
# most of it, and sex there is guessed from pitch.

# %%
page.table("recogniser-sexes", tables.by(corpora["AISHELL-3"], "sex"), "Accuracy in AISHELL-3 by sex (%).", "exact")

# %% [markdown]
# ## Harder conditions
#
# The noise is measured against the syllables, without the pauses. The telephone passes 300 to 3400 Hz, which removes
# most fundamentals. The room is simulated, with a reverberation time of 0.6 s and echoes as strong as the direct
# sound. Training simulates harms of these kinds too, so real ones may cost more.
#
# From audio alone, the aligner finds the syllables. One counts as found if it shares over half of its joint span with
# a true one, and a missed syllable counts as a wrong tone.

# %%
page.table("recogniser-conditions", tables.robustness(answers), "Accuracy in each condition (%).", "exact")
page.table("recogniser-finding", tables.finding(answers), "Finding syllables from audio alone (%).", "exact")

# %%
page.say(
    "isolated",
    """Both voices that say isolated syllables are in the training split. So a model was trained without one of them,
    on {hours:.0f} hours of excerpts a listener, and it names {score} of her syllables.""",
    "exact",
    hours=tables.hours(answers, "pitch-short"),
    score=tables.score(answers.isolated, "unseen-voice"),
)

# %% [markdown]
# ## Can its probabilities be believed?

# %%
reliability = tables.calibration(test)
page.say(
    "calibration",
    """The referee, fitted on the development speakers, also scales the probabilities. Over 15 bins, the expected
    calibration error is {volunteers:.3f} on Common Voice and {studio:.3f} on AISHELL-3.""",
    "exact",
    volunteers=tables.calibration_error(corpora["Common Voice"]),
    studio=tables.calibration_error(corpora["AISHELL-3"]),
)
page.figure(
    "recogniser-calibration",
    figures.reliability(reliability),
    "How often an answer is right, by its stated probability, on both corpora. The grey line is perfect calibration.",
    "A reliability curve, and a histogram of the stated probabilities.",
    reliability,
    "exact",
)

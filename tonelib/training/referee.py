"""Deciding between the listeners. It sees their answers and no audio, so it can't tell resynthesis from speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

# The pitch listener's share of a joint answer. Half as much names correct speech best, but then one slip in a good
# sentence is often heard as the word's tone.
SAY = 0.6


class Case(NamedTuple):
    """A phrase as the listeners heard it."""

    pitch: np.ndarray  # probabilities, (syllables, 5)
    sound: np.ndarray
    tones: np.ndarray  # 0 where unknown
    weight: float


class Referee(nn.Module):
    """Where the listeners agree, it joins their answers. Where they don't, the tones may not be those of the words,
    and it goes by pitch alone. A syllable counts for itself and, less, for the rest of its phrase."""

    def __init__(self, say: float = SAY) -> None:
        super().__init__()
        self.say = say
        # Fitting starts from about where it ends on Common Voice, which also serves when there is nothing to fit on.
        self.powers = nn.Parameter(torch.tensor([1.2, 1.0]))  # of the joint answer, and of pitch alone
        self.rarity = nn.Parameter(torch.tensor([-0.2, -0.4, 0.1, -0.4, 1.1]))  # agreeing on a rare tone says more
        self.trust = nn.Linear(3, 2)  # in the syllable, and in its phrase
        self.trust.weight.data = torch.tensor([[-0.4, -0.4, -0.4], [0.55, -0.05, 0.4]])
        self.trust.bias.data = torch.tensor([-0.2, 0.65])

    def forward(self, pitch: Tensor, sound: Tensor, present: Tensor | float = 1.0) -> Tensor:
        """All are probabilities, (phrases, syllables, 5). `present` is 0 for the blanks that pad a phrase."""
        agreement = torch.stack([pitch * sound * self.rarity.exp(), pitch * pitch, sound * sound], 2).sum(3)
        own, shared = self.trust(torch.log(agreement + 1e-6)).split(1, 2)
        trust = torch.sigmoid(own + (shared * present).sum(1, keepdim=True))
        pitch, sound = torch.log(pitch + 1e-6), torch.log(sound + 1e-6)
        together = (self.powers[0] * (self.say * pitch + (1 - self.say) * sound)).softmax(2)
        return trust * together + (1 - trust) * (self.powers[1] * pitch).softmax(2)

    def fit(self, cases: Sequence[Case]) -> "Referee":
        """Make the known tones likeliest, which also calibrates the probabilities."""
        pitch, sound, tones = (pad_sequence([torch.tensor(case[at]) for case in cases], True) for at in range(3))
        weights = torch.tensor([case.weight for case in cases])[:, None] * (tones > 0)
        start = nn.utils.parameters_to_vector(self.parameters()).detach()
        optimiser = torch.optim.LBFGS(self.parameters(), max_iter=200, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            heard = self(pitch, sound, pitch.sum(2, keepdim=True) > 0)
            surprise = -torch.log(heard.gather(2, (tones[..., None] - 1).clamp(min=0))[..., 0] + 1e-9)
            drift = (nn.utils.parameters_to_vector(self.parameters()) - start).square().sum()  # matters with few cases
            total = ((weights * surprise).sum() + drift) / (weights.sum() + 1)
            total.backward()
            return total

        optimiser.step(loss)
        return self

"""The tone network: two listeners, and a referee between them."""

from pathlib import Path

import torch
from torch import Tensor, nn

from tonelib.recognising.hearing import FORMAT, FRAME, TONES, WINDOWS
from tonelib.training import exporting
from tonelib.training.referee import Referee


class ToneNetwork(nn.Module):
    def __init__(self, listeners: dict[str, nn.Module]) -> None:
        """The listeners are "pitch" and "sound". Given one alone, the network answers as that one does."""
        super().__init__()
        self.listeners, self.referee = nn.ModuleDict(listeners), Referee()

    def forward(self, spectra: Tensor, times: Tensor) -> tuple[Tensor, ...]:
        """The probabilities of the tones, (items, syllables, 5): the answer, and then each listener's."""
        logits = {name: each(spectra[:, *each.PART], times)[0] for name, each in self.listeners.items()}  # type: ignore[misc]
        heard = {name: each[..., :TONES].softmax(2) for name, each in logits.items()}
        tones = self.referee(**heard) if len(heard) > 1 else sum(heard.values())
        # If either hears no speech, no tone is likelier than another.
        toneless = torch.stack([each.softmax(2)[..., TONES:] for each in logits.values()]).amax(0)
        return (1 - toneless) * tones + toneless / TONES, *heard.values()

    def export(self, path: Path) -> None:
        example = {"spectra": torch.ones(1, 101, len(WINDOWS), FRAME // 2 + 1), "times": torch.rand(1, 3, 3).sort()[0]}
        outputs = ["tones", *self.listeners]
        free_axes = {name: [1] for name in (*example, *outputs)}
        exporting.export(self, example, path, outputs=outputs, free_axes=free_axes, model_format=FORMAT, packed=True)

"""The choices that are made while measuring audio. Changing one means measuring again."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Tracker = Literal["praat", "praat-cc", "swiftf0"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    pitch_floor: float = Field(default=60, ge=30, le=400, description="Lowest pitch sought, in Hz. Needs audio.")
    pitch_ceiling: float = Field(default=500, ge=100, le=2000, description="Highest pitch sought, in Hz. Needs audio.")
    pitch_step_ms: float = Field(default=10, ge=1, le=50, description="Time between Praat's pitch frames. Needs audio.")
    window_ms: float = Field(default=20, ge=5, le=100, description="Length of the spectral window. Needs audio.")
    tapers: int = Field(default=4, ge=1, le=16, description="Number of Slepian tapers. Needs audio.")
    time_bandwidth: float = Field(default=2.5, ge=1, le=10, description="The tapers' NW. Needs audio.")
    band_width: int = Field(
        default=500, ge=200, le=4000, description="Width of a rhyme's bands, in Hz; they overlap by half. Needs audio."
    )

    @property
    def band_centres(self) -> list[int]:
        half = self.band_width // 2
        return list(range(half, 8000 - half + 1, half))

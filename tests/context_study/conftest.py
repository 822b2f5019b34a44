import pytest

from tonelib.context_study.study import ContextStudy
from tonelib.parameters import Parameters


@pytest.fixture(scope="session")
def small_study():
    speakers = {"context_train_speakers": "cv02023347,cv36f16887", "context_test_speakers": "cv4aa104ef,cv55f862fc"}
    return ContextStudy(Parameters(context_syllables=400, max_iterations=20_000, **speakers))

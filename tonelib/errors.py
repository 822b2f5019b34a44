"""The errors that users can put right. Each message names the place and the remedy."""


class InputError(ValueError):
    """A file, folder or parameter can't be used as it is."""


class NotEnoughData(InputError):
    """The corpus is sound, but too small for what was asked. The message says what is needed."""

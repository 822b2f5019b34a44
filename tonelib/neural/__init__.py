"""What the aligner and the tone recogniser share: a front end, and a runtime that needs no PyTorch."""

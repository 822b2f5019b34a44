"""The 2006 protocol repeated over many speakers, and a verdict on each of the paper's claims."""

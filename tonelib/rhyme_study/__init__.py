"""The study of Surendran and Levow (2006): its protocol, its published figures, and our tables and pictures."""

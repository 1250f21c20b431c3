"""Learning a mapping from records before and after, and replaying them. Start reading at `learning.py`."""

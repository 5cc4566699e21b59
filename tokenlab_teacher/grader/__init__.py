"""Marking files that someone else wrote: confined, and with cases that they must not see."""

"""Attached boards: finding them, and putting the firmware on them."""

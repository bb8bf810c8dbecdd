"""Plays a run on robots: schedules their acts, checks them, and logs what they did."""

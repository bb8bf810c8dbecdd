"""Rules for `oneway`: subclasses of `Learner`."""

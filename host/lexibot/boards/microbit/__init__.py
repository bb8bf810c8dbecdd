"""The micro:bit v2, which has 20 KB for files, no folders, and takes only source code."""

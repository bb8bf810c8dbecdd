"""The two papers' results, computed again and set beside what they published."""

"""The protocol between the host and a robot: frames, requests, and both of their ends."""

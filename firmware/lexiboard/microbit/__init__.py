"""What a micro:bit runs around the core. Other boards never get this folder."""

"""Small robots invent a shared language by reinforcement learning."""

import lazy_loader

__version__ = "0.2.0"

# The API is listed in __init__.pyi, and loads on first use: numba is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

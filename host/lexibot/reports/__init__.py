"""Self-contained HTML pages, and figures for papers."""

"""What a robot can do by itself. Any other setting needs a host, and so does a new one."""

HOSTLESS_SETTINGS = (
    *("meanings", "meaning_names", "signals", "feedback"),
    *("rule", "parameters", "rho", "delta", "beta", "normalise"),
)

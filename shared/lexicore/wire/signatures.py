"""The hooks that a robot's program may define, and what each is given."""

HOOKS = {
    "loop": "",
    "stop": "",
    "show_success": "",
    "emit": "signal",
    "detect": "",
    "start_trial": "",
    "sense": "",
    "perform": "action",
}

"""Why a file is not listed: short, for captions, and at length where that does not tell enough."""

CHANGED = "changed on disk"
CONFLICT = "labels conflict"
EXPOSED = "the best may not last"
UNPROVEN = "may hold more"
COMPANIONS = "own companions"

EXPLANATIONS = {
    EXPOSED: "the best lies in a backup or the like",
    UNPROVEN: "no proof that it is only a lesser copy",
    COMPANIONS: "the best lacks its sidecar or video",
}

"""The styles of text, by what they mean."""

# As component classes in the style sheet, these would be matched for every panel at each start.
INKS = {
    "accent": "bold $text-accent",
    "busy": "$text-accent",
    "cursor": "bold reverse $text-accent",
    "idle": "bold $foreground",
    "band": "bold $foreground on $foreground 12%",
    "muted": "$foreground 65%",
    "faint": "$foreground 25%",
    "mark": "bold $text-success",
    "tag": "bold $text-secondary",
    "like": "$text-error",
    "warning": "$text-warning",
}

"""The options that several commands share."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

Folder = Annotated[str, Parameter(help="A folder of images, or - for a list on standard input.")]
Like = Annotated[tuple[str, ...], Parameter(help="An example image. May be repeated.")]
Words = Annotated[str, Parameter(help="What the picture shows, in any language.")]
Against = Annotated[
    tuple[str, ...], Parameter(help="Also find pictures that are in this folder. May be repeated.")
]
Keep = Annotated[
    tuple[str, ...], Parameter(help="Never list the files in this folder. May be repeated.")
]
Json = Annotated[bool, Parameter(help="Print JSON.")]
Null = Annotated[bool, Parameter(name="-0", help="End each path with a zero byte, for xargs -0.")]
Graphics = Annotated[
    Literal["auto", "kitty", "iterm2", "sixel", "blocks"],
    Parameter(env_var="TUI_NAV_GRAPHICS", help="How pictures are drawn."),
]


@Parameter(name="*", group="What is scanned")
@dataclass(frozen=True, kw_only=True)
class Scope:
    exclude: Annotated[
        tuple[str, ...], Parameter(help="Leave out files and folders that match this glob.")
    ] = ()
    hidden: Annotated[bool, Parameter(help="Also scan names that start with a dot.")] = False
    no_refresh: Annotated[bool, Parameter(help="Use the catalog as it is, without scanning.")] = (
        False
    )


EVERYTHING = Scope()

"""What can go wrong, in words that a user can act on."""


class TuiNavError(Exception):
    """A failure whose message is one line with the cause and, where there is one, the remedy."""


class QueryError(TuiNavError, ValueError):
    """A color, mood, filter, key or example that cannot be used."""


class CatalogError(TuiNavError):
    """The catalog cannot be read or written."""


class DamagedCatalogError(CatalogError):
    """The catalog made no sense and was cleared, so indexing again will mend it."""


class UserDataError(TuiNavError):
    """The tags, the remembered answers and the journal cannot be read or written."""


class ActionError(TuiNavError):
    """Files cannot be copied, linked or moved as was asked."""


class FolderError(TuiNavError):
    """What was named as a library cannot be one."""


class EmptyOtherError(FolderError):
    """An unmounted test set must not pass for a clean one."""

    def __init__(self, folder: object) -> None:
        super().__init__(f"no images in {folder}: check against a folder with some")


class IncompleteCheckError(TuiNavError):
    """A file or folder could not be looked at, so a list may hold what it should not."""


class WorkerError(TuiNavError):
    """The processes or the cluster that should describe the pictures cannot be used."""


class ModelError(TuiNavError):
    """The model is missing or damaged, or cannot be installed."""


class TerminalError(TuiNavError):
    """There is no terminal to draw on."""


class PictureError(TuiNavError):
    """A file gave no pixels. The message is the reason, without the file's name."""


class BrokenPictureError(PictureError):
    """The content is at fault, so another try is useless until the file changes."""


class UnsupportedPictureError(PictureError):
    """The picture may well be sound, but it is past a limit or of a kind that is not read."""


class UnreadableFileError(PictureError):
    """The file could not be read this time; a later run may do better."""


class MissingExtraError(PictureError):
    """The format needs an optional package."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)
        self.extra = extra

    def __str__(self) -> str:
        return f"needs the extra '{self.extra}'"

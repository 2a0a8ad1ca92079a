"""One module a format, each with `read(data, edge) -> Raster`.

They name Pillow's class for their format and never call `Image.open`, which would offer the
bytes to every installed plugin, including those that start other programs.
"""

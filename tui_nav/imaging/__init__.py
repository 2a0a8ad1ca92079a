"""From a file to upright sRGB pixels, and on to a descriptor and a thumbnail."""

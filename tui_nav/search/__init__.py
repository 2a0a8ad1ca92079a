"""The color tree, the diagram, ranking, the pyramid and the hunt: arrays in, arrays out."""

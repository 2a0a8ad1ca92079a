"""Mapping work over files, in local processes or on a Dask cluster."""

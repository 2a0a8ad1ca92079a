import os

# As the command does. Here it comes before NumPy is imported, whose idle threads burn a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

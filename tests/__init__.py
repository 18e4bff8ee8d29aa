import os

# Each core has a pytest worker already, and these libraries' spare threads spin. They read this as they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

# conda env create -f environment.yml, from the project's folder. Binder starts from this file too.
name: tonelib
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - make
  - pip:
      # The same pinned builds as `make book`, so that both give the same numbers.
      - --constraint constraints.txt
      - -e .
      - jupyterlab

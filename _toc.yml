# `tonelib build --part NAME` takes the name of a part's first page.
format: jb-book
root: book/index
parts:
  - caption: The 2006 study
    chapters:
      - file: book/2006
      - file: book/primer
      - file: notebooks/listen
      - file: notebooks/data
      - file: notebooks/features
      - file: notebooks/classifier
      - file: notebooks/selection
      - file: notebooks/results
  - caption: Its replication
    chapters:
      - file: notebooks/replication
  - caption: Tones in context
    chapters:
      - file: notebooks/context
      - file: notebooks/context_claims
      - file: notebooks/context_ideas
  - caption: The recogniser
    chapters:
      - file: notebooks/recogniser
      - file: book/model-card
  - caption: The manual
    chapters:
      - file: book/manual/install
      - file: book/manual/parameters
      - file: book/manual/corpus
      - file: book/manual/align
      - file: book/manual/label
      - file: book/manual/extend
      - file: book/manual/formats
      - file: book/manual/reproduce
      - file: book/manual/speed
  - caption: Sources
    chapters:
      - file: book/references

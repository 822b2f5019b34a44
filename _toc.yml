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
  - caption: Appendix
    chapters:
      - file: book/references

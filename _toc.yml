# `tonelib build --part NAME` takes the name of a part's first page.
format: jb-book
root: book/index
parts:
  - caption: The 2006 study
    chapters:
      - file: book/2006
      - file: notebooks/data
      - file: notebooks/features
      - file: notebooks/classifier
      - file: notebooks/selection
      - file: notebooks/results
  - caption: Its replication
    chapters:
      - file: notebooks/replication
  - caption: Appendix
    chapters:
      - file: notebooks/listen
      - file: book/references

title: Hearing Mandarin tones
author: the tonelib contributors
copyright: "2027"
only_build_toc_files: true
bibtex_bibfiles: [book/references.bib]
exclude_patterns: [_build, .venv, generated]

# `tonelib build` runs the notebooks with papermill first.
execute:
  execute_notebooks: "off"

# No dollarmath: it would fetch MathJax, and the book works offline.
parse:
  myst_enable_extensions: [colon_fence, deflist]

sphinx:
  config:
    # Jupyter Book's own list, less Thebe, which puts an error in the browser's console, and others that we don't use.
    extensions:
      [myst_nb, jupyter_book, sphinx_external_toc, sphinx_book_theme, sphinx_copybutton, sphinx_comments, sphinxcontrib.bibtex]
    html_context: {default_mode: auto}
    bibtex_reference_style: author_year
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_js_files: [[book.js, {defer: defer}]]
    html_copy_source: false
    smartquotes_action: q  # two hyphens stay two hyphens
    myst_heading_anchors: 2
    myst_update_mathjax: false
    nb_render_markdown_format: myst
    nb_code_prompt_show: code
    nb_code_prompt_hide: hide code
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      home_page_in_toc: true

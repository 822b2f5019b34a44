"""From notebooks to a book. Only this package knows about papermill and Jupyter Book."""

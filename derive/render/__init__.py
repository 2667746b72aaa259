"""From a transcript to a terminal, LaTeX, PDF, Markdown, HTML or JSON."""

"""The Sphinx extensions that make a site of the manual, whose pages are plain Markdown with no directives."""

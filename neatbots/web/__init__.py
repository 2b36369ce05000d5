"""The server behind `fight` and `watch`, and in `static/` the pages that it serves."""

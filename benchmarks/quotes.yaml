# The figures that the manual quotes in sentences, by page and then by benchmark. Each phrase is filled in from that
# benchmark's stored figures by Python's str.format, and `python -m benchmarks docs` fails unless the page has it.

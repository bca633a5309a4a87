QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic"]
MARKUP = '<img src=x onerror="document.title=1"></bdi><b>{{7*7}}'

BELIEFS = {
    "a0 b0": 0.99,
    "a1 b1": 0.8,
    "a1 b2": 0.1,
    "a2 b2": 0.5,
    "a2 b3": 0.4,
    "a3 b3": 0.2,
}
"""One link, whose nodes are neighbours of the first of three pairs in review."""

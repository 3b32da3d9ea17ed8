# No GPU has room for the first problem. The second must still run.
- { M: 1000000, N: 1000000, K: 1 }
- { M: 33, N: 17, K: 9 }

"""The tables of several stewards' work: hand-outs, hand-ins, names, questions and suspended decisions."""
